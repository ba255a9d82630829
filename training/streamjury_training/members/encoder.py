"""Fitting `encoder`: a head on the frozen encoder and then, for tweets, fine-tuning."""

from typing import NamedTuple

import keras
import numpy as np

from streamjury.kernels import Array
from streamjury.members.encoder import PIECES, Encoder, Pieces
from streamjury.members.member import Parts
from streamjury.members.onnx_runtime import GRAPH
from streamjury_training.cache.slots import Slot
from streamjury_training.corpus import Corpus
from streamjury_training.linear.classifiers import Linear, fit_logistic
from streamjury_training.members.fitter import Fitter
from streamjury_training.neural.bert import Bert
from streamjury_training.neural.bert_graph import bert_graph
from streamjury_training.neural.distil import PIECES_OF_A_TWEET, encoded_texts
from streamjury_training.neural.fine_tune import RATE, fine_tune
from streamjury_training.neural.pretrained import find_encoder

_FROZEN_SHARE = 1 / 6


class Settings(NamedTuple):
    max_pieces: int
    words_only: bool  # punctuation and numbers would use up pieces, and say little of a topic
    head_rows: int  # for tweets, the head is only a start
    head_cost: float


_SETTINGS = {
    "tweets": Settings(PIECES_OF_A_TWEET, False, 4000, 0.002),
    "documents": Settings(256, True, 50_000, 0.01),
}


class EncoderFitter(Fitter):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus)
        self.frozen = corpus.recipe.kind == "documents"
        self._pretrained, self._settings = find_encoder(corpus), _SETTINGS[corpus.recipe.kind]
        self._pieces = Pieces(self._pretrained.pieces, *self._settings[:2]).of_tokens(corpus.tokens)

    def fit(self, rows: Array) -> Encoder:
        pretrained = self._pretrained
        keras.utils.set_random_seed(self.corpus.recipe.seed)
        bert = Bert(pretrained, int(_FROZEN_SHARE * pretrained.config["num_hidden_layers"]))
        head = self._fit_head(rows)
        if not self.frozen:
            head = self._fine_tune(bert, head, rows)
        settings = {
            "max_pieces": self._settings.max_pieces,
            "words_only": self._settings.words_only,
            "pretrained": pretrained.name,
        }
        files = {GRAPH: bert_graph(bert, head), PIECES: pretrained.pieces}
        return Encoder(Parts(settings=settings, files=files))

    def fit_and_score(self, rows: Array, scored: Array) -> Array:
        if not self.frozen:
            return super().fit_and_score(rows, scored)
        return self._fit_head(rows)(encoded_texts(self._texts(scored), self._pretrained))

    def _texts(self, rows: Array) -> list[Array]:
        return [self._pieces[row] for row in rows]

    def _fit_head(self, rows: Array) -> Linear:
        """A head that already fits keeps the first steps from wrecking the encoder."""
        corpus, settings = self.corpus, self._settings
        rows = np.random.default_rng(0).permutation(rows)[: settings.head_rows]
        vectors = encoded_texts(self._texts(rows), self._pretrained)
        return fit_logistic(vectors, *corpus.labelled(rows), settings.head_cost)

    def _fine_tune(self, bert: Bert, start: Linear, rows: Array) -> Linear:
        corpus, pretrained, seed = self.corpus, self._pretrained, self.corpus.recipe.seed
        texts = self._texts(rows)
        targets, weights = corpus.targets[rows], corpus.weights(rows).astype(np.float32)
        checkpoint = Slot(
            "encoder",
            f"{pretrained.identity} {RATE} {_FROZEN_SHARE} {seed}",
            np.concatenate(texts),
            targets,
            weights,
        )
        head = keras.layers.Dense(len(start.bias))
        head.build((None, bert.width))
        head.set_weights(list(start))
        fine_tune(bert, head, texts, targets, weights, seed, checkpoint)
        return Linear(*head.get_weights())
