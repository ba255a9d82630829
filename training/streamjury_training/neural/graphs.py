"""ONNX graphs, written out by hand so that an LSTM or an attention layer is one fused operator."""

from collections.abc import Mapping

import keras
import onnx

from streamjury.kernels import Array


def parse_graph(
    inputs: str, labels: int, nodes: str, arrays: Mapping[str, Array]
) -> onnx.ModelProto:
    """`nodes`, in ONNX's text syntax, go from `inputs` to `scores`. They may name `arrays`."""
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["": 17, "com.microsoft": 1]>
        member ({inputs}) => (float[texts, {labels}] scores) {{ {nodes} }}
    """)
    used = {name for node in model.graph.node for name in node.input}
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(array, name) for name, array in arrays.items() if name in used
    )
    return model


def write_graph(
    network: keras.Model, inputs: str, nodes: str, arrays: Mapping[str, Array]
) -> bytes:
    """`nodes` may also name a dense layer's weights, as LAYER_kernel and LAYER_bias."""
    named = {
        f"{layer.name}_{weight.name}": weight.numpy()
        for layer in network.layers
        if isinstance(layer, keras.layers.Dense)
        for weight in layer.weights
    }
    graph = parse_graph(inputs, network.output_shape[1], nodes, named | dict(arrays))
    return graph.SerializeToString()
