"""Fitting `encoder`: a head on the frozen encoder and then, for tweets, fine-tuning."""

import keras
import numpy as np

from streamjury.kernels import Array
from streamjury.members.encoder import PIECES, Encoder, Pieces
from streamjury.members.member import Parts
from streamjury.members.onnx_runtime import GRAPH
from streamjury_training.cache import Slot
from streamjury_training.corpus import Corpus
from streamjury_training.linear import Linear, fit_logistic
from streamjury_training.members.fitter import Fitter
from streamjury_training.neural.bert import Bert
from streamjury_training.neural.bert_graph import bert_graph
from streamjury_training.neural.distil import MAX_PIECES, encoded_texts
from streamjury_training.neural.fine_tune import RATE, fine_tune
from streamjury_training.neural.pretrained import find_encoder

_FROZEN_SHARE = 1 / 6
# How many rows the head is fitted on, and its cost. For tweets it is only a start.
_HEADS = {"tweets": (4000, 0.002), "documents": (20_000, 0.01)}


class EncoderFitter(Fitter):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus)
        self._pretrained = find_encoder(corpus)

    def fit(self, rows: Array) -> Encoder:
        pretrained = self._pretrained
        keras.utils.set_random_seed(self.corpus.recipe.seed)
        bert = Bert(pretrained, int(_FROZEN_SHARE * pretrained.config["num_hidden_layers"]))
        head = self._fit_head(rows)
        if self.corpus.recipe.kind == "tweets":
            head = self._fine_tune(bert, head, rows)
        return Encoder(
            Parts(
                settings={"max_pieces": MAX_PIECES, "pretrained": pretrained.name},
                files={GRAPH: bert_graph(bert, head), PIECES: pretrained.pieces},
            )
        )

    def _fit_head(self, rows: Array) -> Linear:
        """A head that already fits keeps the first steps from wrecking the encoder."""
        corpus, labels = self.corpus, len(self.corpus.labels)
        most, cost = _HEADS[corpus.recipe.kind]
        rows = np.random.default_rng(0).permutation(rows)[:most]
        vectors = encoded_texts(corpus.tokens.select(rows), self._pretrained)
        return fit_logistic(vectors, corpus.targets[rows], corpus.weights(rows), labels, cost)

    def _fine_tune(self, bert: Bert, start: Linear, rows: Array) -> Linear:
        corpus, pretrained, seed = self.corpus, self._pretrained, self.corpus.recipe.seed
        texts = Pieces(pretrained.pieces, MAX_PIECES).of_tokens(corpus.tokens.select(rows))
        targets, weights = corpus.targets[rows], corpus.weights(rows).astype(np.float32)
        checkpoint = Slot(
            "encoder",
            f"{pretrained.identity} {RATE} {_FROZEN_SHARE} {seed}",
            *(array.tobytes() for array in (np.concatenate(texts), targets, weights)),
        )
        head = keras.layers.Dense(len(start.bias))
        head.build((None, bert.width))
        head.set_weights(list(start))
        fine_tune(bert, head, texts, targets, weights, seed, checkpoint)
        return Linear(*head.get_weights())
