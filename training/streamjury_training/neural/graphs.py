"""The ONNX graphs of the small networks, written out so that an LSTM is one fused operator."""

from collections.abc import Mapping

import keras
import onnx

from streamjury.kernels import Array


def write_graph(
    network: keras.Model, inputs: str, nodes: str, arrays: Mapping[str, Array]
) -> bytes:
    """`nodes`, in ONNX's text syntax, go from `inputs` to `scores`.

    They may name `arrays`, and a dense layer's weights as LAYER_kernel and LAYER_bias.
    """
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["": 17]>
        {network.name} ({inputs}) => (float[texts, {network.output_shape[1]}] scores) {{ {nodes} }}
    """)
    named = {
        f"{layer.name}_{weight.name}": weight.numpy()
        for layer in network.layers
        if isinstance(layer, keras.layers.Dense)
        for weight in layer.weights
    }
    used = {name for node in model.graph.node for name in node.input}
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(array, name)
        for name, array in (named | dict(arrays)).items()
        if name in used
    )
    return model.SerializeToString()
