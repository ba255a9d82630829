"""The peers' models. As a script: `models.py FORM TRAIN.jsonl.gz MODEL` trains one."""

import gzip
import pickle
import sys
import tempfile
from pathlib import Path

import orjson
from readers import extractor, parser


class FastText:
    name = "fasttext"

    def __init__(self, path, form="tweets"):
        import fasttext

        self._parse = parser(form)
        self._model = fasttext.load_model(path)
        self._labels = {label: label.removeprefix("__label__") for label in self._model.labels}

    def verdicts(self, values, sources):
        return self.parsed_verdicts(list(map(self._parse, values)), sources)

    def parsed_verdicts(self, tweets, sources):
        found = self._model.predict([clean(tweet["text"]) for tweet in tweets], k=-1)
        return [
            self._verdict(tweet, labels, scores, source)
            for tweet, labels, scores, source in zip(tweets, *found, sources, strict=True)
        ]

    def verdict(self, value, source):
        tweet = orjson.loads(value)
        return self._verdict(tweet, *self._model.predict(clean(tweet["text"]), k=-1), source)

    def _verdict(self, tweet, labels, scores, source):
        names, scores = self._labels, scores.tolist()
        return orjson.dumps(
            {
                "id": str(tweet["id"]),
                "label": names[labels[0]],
                "confidence": scores[0],
                "scores": {names[label]: scores[at] for at, label in enumerate(labels)},
                "model": self.name,
                "source": source,
            }
        )

    @staticmethod
    def train(rows, path):
        import fasttext

        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
            file.writelines(f"__label__{row['label']} {clean(row['text'])}\n" for row in rows)
            file.flush()
            model = fasttext.train_supervised(
                file.name, wordNgrams=2, dim=50, bucket=200_000, thread=1, verbose=0
            )
        model.save_model(path)


class Svm:
    name = "tfidf-svm"

    def __init__(self, path, form):
        self._extract = extractor(form)
        self._tfidf, svm = pickle.loads(Path(path).read_bytes())
        self._weights, self._bias = svm.coef_.T.copy(), svm.intercept_
        self._labels = svm.classes_.tolist()

    def scores(self, values):
        from scipy.special import softmax

        features = self._tfidf.transform(map(self._extract, values))
        return softmax(features @ self._weights + self._bias, axis=1)

    def verdicts(self, values, sources):
        scores, labels = self.scores(values), self._labels
        return [
            orjson.dumps(
                {
                    "id": "{topic}:{partition}:{offset}".format_map(source),
                    "label": labels[best],
                    "confidence": row[best],
                    "scores": dict(zip(labels, row)),  # noqa: B905  (strict is slower)
                    "model": self.name,
                    "source": source,
                }
            )
            for row, best, source in zip(
                scores.tolist(), scores.argmax(1).tolist(), sources, strict=True
            )
        ]

    @staticmethod
    def train(rows, path, form):
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.svm import LinearSVC

        tfidf, extract = TfidfVectorizer(sublinear_tf=True), extractor(form)
        features = tfidf.fit_transform(extract(row["text"].encode()) for row in rows)
        svm = LinearSVC().fit(features, [row["label"] for row in rows])
        Path(path).write_bytes(pickle.dumps((tfidf, svm)))


def clean(text):
    return text.lower().replace("\n", " ")


if __name__ == "__main__":
    form, corpus, path = sys.argv[1:]
    with gzip.open(corpus) as lines:
        rows = list(map(orjson.loads, lines))
    if form == "tweets":
        FastText.train(rows, path)
    else:
        Svm.train(rows, path, form)
