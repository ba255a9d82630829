"""Models that train in a moment, on made-up tweets."""

import json

from made_up import tweets
from streamjury.bundle.contents import save
from streamjury_training.data.examples import Examples
from streamjury_training.recipe import Recipe
from streamjury_training.trainer import train


def small_model(folder, rows=None, lang="en", kind="tweets"):
    recipe = Recipe(kind, members=("ngram",), lang=lang)
    save(train(folder.name, recipe, Examples(*rows or tweets(300))).contents, folder)
    return folder


def contrary(rows):
    """The same texts, with P and N in each other's places."""
    texts, labels = rows
    return texts, [{"P": "N", "N": "P"}.get(label, label) for label in labels]


def edit_manifest(folder, change):
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))
