"""Writing what `classify` made of its input: as JSON Lines, or as the input with more columns."""

import os
import pickle
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, TypeAlias

import orjson

from streamjury.errors import DataError, SettingsError
from streamjury.intake.readings import Notice
from streamjury.intake.tables.messages import Batch
from streamjury.intake.tables.safe_csv import write_columns
from streamjury.outcomes import Labelled, Outcome

Results: TypeAlias = Iterable[tuple[Batch, Labelled]]
_Key: TypeAlias = tuple[str, int]  # a name, and how many columns before it have the same


@contextmanager
def output(out: Path | None, inputs: list[Path]) -> Iterator[IO[bytes]]:
    """A run that fails leaves an earlier file of that name as it was."""
    if out is None:
        yield sys.stdout.buffer
        return
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise SettingsError(f"--out {out} is an input too; give another name")
    if out.suffix.lower() in (".xlsx", ".xls", ".ods", ".parquet", ".tsv", ".gz"):
        raise SettingsError(f"--out writes CSV or JSON Lines; name it {out.stem}.csv, not {out}")
    if out.exists() and not out.is_file():
        raise SettingsError(f"--out {out} is not a file; redirect the output to it with >")
    unfinished = out.resolve().with_name(f".{out.name}.{os.getpid()}")
    try:
        with unfinished.open("wb") as file:
            yield file
        unfinished.replace(out.resolve())
    except OSError as error:
        raise DataError(f"cannot write {out}: {error.strerror}") from error
    finally:
        unfinished.unlink(missing_ok=True)


def write_lines(file: IO[bytes], results: Results) -> None:
    for batch, labelled in results:
        file.write(labelled.as_json(batch.sources, b"\n").data)
        file.flush()


def write_table(file: IO[bytes], results: Results, labels: Sequence[str], explain: bool) -> None:
    """The rows wait on disk, since the last of them may still add a column to the header."""
    added = ["verdict", "confidence", "uncertain", *(f"score_{label}" for label in labels)]
    added += ["evidence"] * explain + ["model", "reason"]
    keys: dict[_Key, None] = {}
    with TemporaryFile() as waiting:
        for batch, labelled in results:
            rows = batch.rows()
            columns = {key: rows.at(at) for at, key in enumerate(_keys(rows.names))}
            verdicts = [_cells(outcome, labels, explain) for outcome in labelled.outcomes]
            pickle.dump((columns, verdicts), waiting)
            keys |= dict.fromkeys(columns)
        waiting.seek(0)
        names = [name for name, _ in keys]
        header = names + [_unused(name, names) for name in added]
        write_columns(file, header, _columns(waiting, list(keys)))


def _cells(outcome: Outcome, labels: Sequence[str], explain: bool) -> list[Any]:
    if not isinstance(outcome, bytes):
        reason = f"skipped: {outcome.kind}" if isinstance(outcome, Notice) else str(outcome)
        return [""] * (4 + len(labels) + explain) + [reason]
    verdict = orjson.loads(outcome)
    cells = [verdict["label"], verdict["confidence"], "yes" if "uncertain" in verdict else "no"]
    cells += map(verdict["scores"].get, labels)
    if explain:
        cells.append(" ".join(evidence["word"] for evidence in verdict["evidence"]))
    return [*cells, verdict["model"], ""]


def _keys(names: Sequence[str]) -> Iterator[_Key]:
    before: Counter[str] = Counter()
    for name in names:
        yield name, before[name]
        before[name] += 1


def _unused(name: str, names: Sequence[str]) -> str:
    taken, unused, number = set(map(str.casefold, names)), name, 1
    while unused.casefold() in taken:
        number += 1
        unused = f"{name}_{number}"
    return unused


def _columns(waiting: Any, keys: Sequence[_Key]) -> Iterator[list[Sequence[Any]]]:
    while waiting.peek(1):
        columns, verdicts = pickle.load(waiting)
        absent = [""] * len(verdicts)
        yield [*(columns.get(key, absent) for key in keys), *zip(*verdicts, strict=True)]
