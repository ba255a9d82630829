"""Fitting `static`, on the labels and on what the encoder makes of any unlabelled texts."""

import numpy as np
from scipy.special import softmax

from streamjury.kernels import Array
from streamjury.members.encoder import Pieces
from streamjury.members.member import Parts
from streamjury.members.static import Static
from streamjury_training.corpus import Corpus
from streamjury_training.lexicons import word_polarities
from streamjury_training.linear.classifiers import fit_logistic
from streamjury_training.members.fitter import Fitter
from streamjury_training.neural.distil import PIECES_OF_A_TWEET, encoded_texts, word_views
from streamjury_training.neural.embeddings import whitened
from streamjury_training.neural.pooling_network import PoolingNetwork
from streamjury_training.neural.pretrained import find_encoder

_EPOCHS, _FEWEST_STEPS, _STEPS_ENOUGH = 3, 100, 4000
_VECTOR_LENGTH, _POLARITY_GAIN = 6, 1.5
_MOST_TEXTS_ENCODED = 20_000
_TEACHER_COST = 0.003


class StaticFitter(Fitter):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus)
        pretrained = find_encoder(corpus)
        views = (_VECTOR_LENGTH * whitened(view) for view in word_views(corpus, pretrained))
        self._vectors = np.hstack([*views, _POLARITY_GAIN * word_polarities(corpus)])

        # Past this many labelled rows, the frozen encoder has nothing left to teach.
        taught = corpus.unlabelled.size > 0 and corpus.tokens.size <= _MOST_TEXTS_ENCODED
        self._tokens, self._encoded = corpus.tokens, None
        if taught:
            pupils = corpus.unlabelled.select(
                np.arange(corpus.unlabelled.size)[:_MOST_TEXTS_ENCODED]
            )
            self._tokens = corpus.tokens.followed_by(pupils)
            texts = Pieces(pretrained.pieces, PIECES_OF_A_TWEET).of_tokens(self._tokens)
            self._encoded = np.split(encoded_texts(texts, pretrained), [corpus.tokens.size])

    def fit(self, rows: Array) -> Static:
        corpus, labels = self.corpus, len(self.corpus.labels)
        wanted = np.zeros((self._tokens.size, labels), np.float32)
        wanted[rows, corpus.targets[rows]] = corpus.weights(rows)
        if self._encoded:
            labelled, pupils = self._encoded
            # On few rows, the usual cost would leave the teacher with next to no opinion.
            cost = max(_TEACHER_COST, 5 / len(rows))
            teacher = fit_logistic(labelled[rows], *corpus.labelled(rows), cost)
            wanted[len(labelled) :] = softmax(teacher(pupils), axis=1)
            rows = np.concatenate([rows, np.arange(len(labelled), len(wanted))])
        network = PoolingNetwork(self._vectors, labels, corpus.recipe.seed)
        network.fit(self._tokens, wanted, _batches(rows, corpus.recipe.seed))
        return Static(Parts(network.compile()))


def _batches(rows: Array, seed: int) -> list[Array]:
    random = np.random.default_rng(seed)
    per_epoch = -(-len(rows) // int(np.clip(len(rows) // 100, 64, 256)))
    epochs = max(min(_EPOCHS, -(-_STEPS_ENOUGH // per_epoch)), _FEWEST_STEPS // per_epoch)
    return [b for _ in range(epochs) for b in np.array_split(random.permutation(rows), per_epoch)]
