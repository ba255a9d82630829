"""Running a member's ONNX graph."""

import onnxruntime

GRAPH = "graph.onnx"


def open_graph(graph: bytes) -> onnxruntime.InferenceSession:
    """On one thread, which does the most work for each CPU-second."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
