"""From TensorFlow to the ONNX graph that is served."""

import logging
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import onnx
import tensorflow as tf
import tf2onnx
from onnxruntime.quantization import quantize_dynamic


def to_onnx(forward: Callable[..., tf.Tensor], inputs: Sequence[tf.TensorSpec]) -> onnx.ModelProto:
    return tf2onnx.convert.from_function(tf.function(forward), inputs, opset=17)[0]


def to_int8(graph: onnx.ModelProto) -> bytes:
    """Weights get seven bits, as eight overflow on processors that lack VNNI."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "int8.onnx")
        logging.disable(logging.WARNING)
        try:
            quantize_dynamic(graph, path, per_channel=True, reduce_range=True)
        finally:
            logging.disable(logging.NOTSET)
        return path.read_bytes()
