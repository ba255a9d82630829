"""The encoder as it is served: int8 ONNX for one text, in ONNX Runtime's fused operators."""

import logging
import tempfile
from pathlib import Path

import numpy as np
import onnx
from onnxruntime.quantization import quantize_dynamic

from streamjury.kernels import Array
from streamjury_training.linear.classifiers import Linear
from streamjury_training.neural.bert import Bert
from streamjury_training.neural.graphs import parse_graph

_START = """
    zero = Constant <value_ints = [0]> ()
    length = Shape (pieces)
    placed = Slice (positions, zero, length)
    words = Gather (embeddings_word_embeddings_weight, pieces)
    summed = Add (words, placed)
    batch = Unsqueeze (summed, zero)
    hidden0 = LayerNormalization <epsilon = {epsilon:e}> (
        batch, embeddings_LayerNorm_weight, embeddings_LayerNorm_bias)
"""
_LAYER = """
    attended{n} = com.microsoft.Attention <num_heads = {heads}> (
        hidden{n}, {layer}_attention_weight, {layer}_attention_bias)
    mixed{n} = MatMul (attended{n}, {layer}_attention_output_dense_weight)
    middle{n} = com.microsoft.SkipLayerNormalization <epsilon = {epsilon:e}> (
        mixed{n}, hidden{n}, {layer}_attention_output_LayerNorm_weight,
        {layer}_attention_output_LayerNorm_bias, {layer}_attention_output_dense_bias)
    wide{n} = MatMul (middle{n}, {layer}_intermediate_dense_weight)
    inner{n} = com.microsoft.BiasGelu (wide{n}, {layer}_intermediate_dense_bias)
    update{n} = MatMul (inner{n}, {layer}_output_dense_weight)
    hidden{next} = com.microsoft.SkipLayerNormalization <epsilon = {epsilon:e}> (
        update{n}, middle{n}, {layer}_output_LayerNorm_weight,
        {layer}_output_LayerNorm_bias, {layer}_output_dense_bias)
"""
_END = """
    mean = ReduceMean <axes = [1], keepdims = 0> (hidden{depth})
    scores = Gemm (mean, head_weights, head_bias)
"""


def bert_graph(bert: Bert, head: Linear) -> bytes:
    layers = (
        _LAYER.format(
            n=n, next=n + 1, layer=f"encoder_layer_{n}", heads=bert.heads, epsilon=bert.epsilon
        )
        for n in range(bert.depth)
    )
    nodes = [_START.format(epsilon=bert.epsilon), *layers, _END.format(depth=bert.depth)]
    arrays = _arrays(bert) | {"head_weights": head.weights, "head_bias": head.bias}
    return _to_int8(parse_graph("int32[length] pieces", len(head.bias), "".join(nodes), arrays))


def _arrays(bert: Bert) -> dict[str, Array]:
    arrays = {name.replace(".", "_"): weight.numpy() for name, weight in bert.named.items()}
    positions = arrays["embeddings_position_embeddings_weight"][bert.first_position :]
    arrays["positions"] = positions + arrays["embeddings_token_type_embeddings_weight"][0]
    for attention in (f"encoder_layer_{n}_attention" for n in range(bert.depth)):
        for kind in ("weight", "bias"):
            parts = [
                arrays[f"{attention}_self_{part}_{kind}"] for part in ("query", "key", "value")
            ]
            arrays[f"{attention}_{kind}"] = np.concatenate(parts, axis=-1)
    return arrays


def _to_int8(graph: onnx.ModelProto) -> bytes:
    """Weights get seven bits, as eight overflow on processors that lack VNNI."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "int8.onnx")
        logging.disable(logging.WARNING)  # advice to fuse what is fused already
        try:
            quantize_dynamic(
                graph,
                path,
                per_channel=True,
                reduce_range=True,
                extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
            )
        finally:
            logging.disable(logging.NOTSET)
        return path.read_bytes()
