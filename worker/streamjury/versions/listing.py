"""What there is to say of a model, and of a folder of versions."""

from pathlib import Path
from typing import Any

from rich.table import Table
from rich.text import Text

from streamjury.bundle.folder import MANIFEST, locate, versions
from streamjury.bundle.history import promotions
from streamjury.errors import ModelError
from streamjury.model import Model, load

_COLUMNS = ("version", "state", "model", "rows", "accuracy", "promoted")


def describe(name: str | Path, model: Model) -> dict[str, Any]:
    """`accuracy` and `macro_f1` are from training, on rows that the members did not train on."""
    training, cascade = model.training, model.jury.cascade
    # A cascade that was tried and not kept has scores too, but on fewer rows.
    scores = training["held_out"]["cascade" if cascade else "first stage"]
    return {
        "model": model.id,
        "folder": str(locate(name)),
        "kind": model.kind,
        "lang": model.lang,
        "labels": model.labels,
        "members": list(model.jury.first.members),
        "cascade": list(cascade.members) if cascade else [],
        "preset": training["preset"],
        "rows": training["rows"],
        "accuracy": scores["accuracy"],
        "macro_f1": scores["macro_f1"],
        "reports_drift": bool(training.get("usual")),
    }


def listing(folder: Path) -> list[dict[str, Any]]:
    """A row for each version, also for one that is damaged, or promoted and since deleted."""
    history = promotions(folder)
    promoted = dict(history)
    names = dict.fromkeys([*(version.name for version in versions(folder)), *promoted])
    if not names:
        hint = "`models show` describes it" if (folder / MANIFEST).exists() else "train one into it"
        raise ModelError(f"{folder} holds no versions of a model; {hint}")
    states = dict(zip([it.version for it in history[::-1]], ("live", "previous"), strict=False))
    rows = []
    for name in names:
        row = {"version": name, "state": states.get(name), "promoted": promoted.get(name)}
        try:
            rows.append(row | describe(folder / name, load(folder / name)))
        except ModelError as error:
            rows.append(row | {"fault": str(error)})
    return rows


def as_table(rows: list[dict[str, Any]]) -> Table:
    table = Table(*_COLUMNS, box=None, pad_edge=False)
    for row in rows:
        cells = {"model": "(damaged: see `models show`)"} | row
        table.add_row(*(Text(str(cells.get(column) or "")) for column in _COLUMNS))
    return table
