"""Fitting `encoder`: a head on the frozen encoder and then, for tweets, fine-tuning."""

import keras
import numpy as np
import tensorflow as tf

from streamjury.kernels import Array
from streamjury.members.encoder import PIECES, Encoder, Pieces
from streamjury.members.member import Parts
from streamjury.members.onnx_runtime import GRAPH
from streamjury_training.cache import Slot
from streamjury_training.corpus import Corpus
from streamjury_training.linear import fit_logistic
from streamjury_training.members.fitter import Fitter
from streamjury_training.neural.bert import Bert, embed
from streamjury_training.neural.export import to_int8, to_onnx
from streamjury_training.neural.fine_tune import RATE, fine_tune
from streamjury_training.neural.pretrained import find_encoder

MAX_PIECES = 128
_FROZEN_SHARE = 1 / 6
_PROBE_ROWS = 4000


class EncoderFitter(Fitter):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus)
        self._pretrained = find_encoder(corpus)
        self._texts = Pieces(self._pretrained.pieces, MAX_PIECES).of_tokens(corpus.tokens)

    def fit(self, rows: Array) -> Encoder:
        corpus, pretrained = self.corpus, self._pretrained
        keras.utils.set_random_seed(corpus.recipe.seed)
        bert = Bert(pretrained, int(_FROZEN_SHARE * pretrained.config["num_hidden_layers"]))
        head = self._probe(bert, np.random.default_rng(0).permutation(rows)[:_PROBE_ROWS])
        texts, targets = [self._texts[row] for row in rows], corpus.targets[rows]
        weights, seed = corpus.weights(rows).astype(np.float32), corpus.recipe.seed
        checkpoint = Slot(
            "encoder",
            f"{pretrained.identity} {RATE} {_FROZEN_SHARE} {seed}",
            *(array.tobytes() for array in (np.concatenate(texts), targets, weights)),
        )
        fine_tune(bert, head, texts, targets, weights, seed, checkpoint)
        graph = to_onnx(
            lambda pieces: head(bert.one(pieces)), [tf.TensorSpec([None], tf.int32, "pieces")]
        )
        return Encoder(
            Parts(
                settings={"max_pieces": MAX_PIECES, "pretrained": pretrained.name},
                files={GRAPH: to_int8(graph), PIECES: pretrained.pieces},
            )
        )

    def _probe(self, bert: Bert, rows: Array) -> keras.Layer:
        """A head that already fits keeps the first steps from wrecking the encoder."""
        corpus = self.corpus
        vectors = embed(bert, [self._texts[row] for row in rows], "Encoding texts")
        labels = len(corpus.labels)
        linear = fit_logistic(vectors, corpus.targets[rows], corpus.weights(rows), labels, 0.002)
        head = keras.layers.Dense(labels)
        head.build((None, bert.width))
        head.set_weights(list(linear))
        return head
