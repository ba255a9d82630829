"""Made-up tweets that are easy to learn, and a tiny encoder with random weights."""

import json
import random

import numpy as np
from safetensors.numpy import save_file

TELLING = {
    "P": ["good", "great", "love", "excellent"],
    "N": ["bad", "awful", "hate", "terrible"],
    "NEU": ["schedule", "meeting", "tuesday", "platform"],
}
FILLERS = "the train was today and my phone is this morning at work we saw it".split()  # noqa: SIM905


def tweets(count, seed=0, labels=tuple(TELLING)):
    """Texts and their labels."""
    draw = random.Random(seed)
    wanted = [labels[row % len(labels)] for row in range(count)]
    texts = []
    for label in wanted:
        words = draw.sample(FILLERS, draw.randint(2, 6)) + draw.sample(TELLING[label], 2)
        draw.shuffle(words)
        texts.append(" ".join(words))
    return texts, wanted


def write_rows(path, texts, labels):
    rows = ({"text": text, "label": label} for text, label in zip(texts, labels, strict=True))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def write_encoder(folder, width=32, depth=2):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *FILLERS]
    pieces += [word for words in TELLING.values() for word in words]
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {piece: number for number, piece in enumerate(pieces)},
        },
    }
    config = {
        "model_type": "bert",
        "hidden_size": width,
        "num_hidden_layers": depth,
        "num_attention_heads": 2,
        "layer_norm_eps": 1e-12,
    }
    normal = np.random.default_rng(0).normal
    weights = {
        "embeddings.word_embeddings.weight": normal(0, 1, (len(pieces), width)),
        "embeddings.position_embeddings.weight": normal(0, 0.1, (512, width)),
        "embeddings.token_type_embeddings.weight": normal(0, 0.1, (2, width)),
    }
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{number}" for number in range(depth)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        for name in ("self.query", "self.key", "self.value", "output.dense"):
            weights[f"{layer}.attention.{name}.weight"] = normal(0, 0.05, (width, width))
            weights[f"{layer}.attention.{name}.bias"] = normal(0, 0.05, width)
        for name in ("intermediate.dense", "output.dense"):
            weights[f"{layer}.{name}.weight"] = normal(0, 0.05, (width, width))
            weights[f"{layer}.{name}.bias"] = normal(0, 0.05, width)
    for name in norms:
        weights[f"{name}.LayerNorm.weight"] = normal(1, 0.05, width)
        weights[f"{name}.LayerNorm.bias"] = normal(0, 0.05, width)

    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "config.json").write_text(json.dumps(config))
    save_file({n: w.astype(np.float32) for n, w in weights.items()}, folder / "model.safetensors")
    return folder
