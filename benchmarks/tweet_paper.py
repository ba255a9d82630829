"""The tweet paper's experiment, by cross-validation: its three systems, their combiners, and peers.

python benchmarks/tweet_paper.py tass_general/train.jsonl.gz --lexicons DIR [--fast]
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC

from streamjury.kernels import Array
from streamjury.model import Model
from streamjury_training import trainer
from streamjury_training.corpus import Corpus, build_corpus
from streamjury_training.data import Examples, read_labelled
from streamjury_training.ensemble.combiners import fit_combiner
from streamjury_training.ensemble.heldout import Heldout
from streamjury_training.evaluation.metrics import score_votes
from streamjury_training.members import fitter_class
from streamjury_training.presets import plan_for
from streamjury_training.recipe import Recipe
from streamjury_training.splits import folds

FOLDS = 5
COMBINERS = ("vote-neu", "vote-none", "vote-ordinal", "soft-vote", "stacking")
BASELINE = "word and character SVM"
COSTS = (0.1, 0.3, 1.0)


def without_elhpolar(lexicons: Path, copy: Path) -> Path:
    """ElhPolar was built from TASS's training tweets, so it knows every fold's answers."""
    for path in lexicons.resolve().rglob("*"):
        if path.is_file() and "elhpolar" not in path.name.lower():
            link = copy / path.relative_to(lexicons.resolve().parent)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
    return copy


def systems(corpus: Corpus, fold_of: Array) -> Heldout:
    scores = {}
    for name in plan_for(corpus.recipe, len(fold_of)).first:
        fitter = fitter_class(name)(corpus)
        scores[name] = np.empty((len(fold_of), len(corpus.labels)), np.float32)
        for held in (fold_of == fold for fold in range(FOLDS)):
            scores[name][held] = fitter.fit_and_score(np.flatnonzero(~held), np.flatnonzero(held))
    return Heldout(scores, corpus.targets, corpus.recipe.combiner_weights(corpus.targets))


def combined(name: str, heldout: Heldout, labels: list[str], fold_of: Array) -> Array:
    """Each fold's votes come from a combiner that was fitted on the other folds."""
    votes = np.empty_like(heldout.targets)
    for fold in range(FOLDS):
        combiner = fit_combiner(name, heldout.at(fold_of != fold), labels)
        votes[fold_of == fold] = combiner.logits(heldout.at(fold_of == fold).columns).argmax(1)
    return votes


def baseline(corpus: Corpus, texts: Array, fold_of: Array) -> Array:
    """The cost is the one that does best on these very folds, which can only flatter it."""
    votes = np.empty((len(COSTS), len(texts)), int)
    for fold in range(FOLDS):
        seen, unseen = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        tfidf = make_union(
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+|[^\w\s]+"),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True, min_df=2),
        )
        features, others = tfidf.fit_transform(texts[seen]), tfidf.transform(texts[unseen])
        for row, cost in enumerate(COSTS):
            svm = LinearSVC(C=cost, random_state=0)
            svm.fit(features, corpus.targets[seen], sample_weight=corpus.weights(seen))
            votes[row, unseen] = svm.predict(others)
    return votes[(votes == corpus.targets).mean(1).argmax()]


def fast(corpus: Corpus, texts: Array, fold_of: Array) -> Array:
    """The whole of training, from the vocabulary on, without the fold."""
    recipe, labels = replace(corpus.recipe, preset="fast"), np.array(corpus.labels)[corpus.targets]
    votes = np.empty_like(corpus.targets)
    for fold in range(FOLDS):
        seen = Examples(texts[fold_of != fold].tolist(), labels[fold_of != fold].tolist())
        model = Model(trainer.train("fast", recipe, seen).contents, digest="")
        verdicts = model.classify(texts[fold_of == fold].tolist())
        votes[fold_of == fold] = [corpus.labels.index(verdict.label) for verdict in verdicts]
    return votes


def gain(targets: Array, votes: Array, others: Array) -> str:
    """The difference in accuracy, with its 95% interval by a paired bootstrap."""
    wins = (votes == targets).astype(int) - (others == targets)
    shares = np.bincount(wins + 1, minlength=3) / len(wins)
    resampled = np.random.default_rng(0).multinomial(len(wins), shares, 1000) @ [-1, 0, 1]
    low, high = np.percentile(resampled / len(wins), [2.5, 97.5])
    return f"{wins.mean():+.3f} ({low:+.3f} to {high:+.3f})"


def report(targets: Array, votes: dict[str, Array], best: str) -> None:
    print(f"| System | Accuracy | Macro-F1 | Accuracy over `{best}` |\n|---|---|---|---|")
    for name, own in votes.items():
        scores = score_votes(targets, own)
        cells = [
            "{:.3f} ({:.3f} to {:.3f})".format(scores[metric], *scores["intervals"][metric])
            for metric in ("accuracy", "macro_f1")
        ]
        over = "" if name == best else gain(targets, own, votes[best])
        print(f"| {name} | {' | '.join(cells)} | {over} |")
    if "fast" in votes:
        print(f"\nfast over the {BASELINE}: {gain(targets, votes['fast'], votes[BASELINE])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="labelled tweets, as for streamjury train")
    parser.add_argument("--lexicons", type=Path, required=True)
    parser.add_argument("--fast", action="store_true", help="also train that preset on each fold")
    parser.add_argument("--encoder", help="as for streamjury train")
    parser.add_argument("--balance", action=argparse.BooleanOptionalAction, help="likewise")
    options = parser.parse_args()

    examples = read_labelled("tweets", [options.data])
    with tempfile.TemporaryDirectory() as scratch:
        lexicons = without_elhpolar(options.lexicons, Path(scratch))
        recipe = Recipe(
            "tweets", "paper", balance=options.balance, lexicons=lexicons, encoder=options.encoder
        )
        corpus, texts = build_corpus(recipe, *examples), np.array(examples.texts, object)
        fold_of = folds(corpus.tokens, corpus.targets, FOLDS, recipe.seed)

        heldout = systems(corpus, fold_of)
        votes = {name: scores.argmax(1) for name, scores in heldout.scores.items()}
        best = max(votes, key=lambda name: (votes[name] == corpus.targets).mean())
        votes |= {name: combined(name, heldout, corpus.labels, fold_of) for name in COMBINERS}
        votes[BASELINE] = baseline(corpus, texts, fold_of)
        if options.fast:
            votes["fast"] = fast(corpus, texts, fold_of)
    report(corpus.targets, votes, best)


if __name__ == "__main__":
    main()
