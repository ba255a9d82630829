"""Reading the files that a model is trained or scored on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from streamjury.errors import DataError
from streamjury.intake import Fields, IntakeOptions, open_reader
from streamjury.intake.readings import Content, Kind, RawMessage, Refusal
from streamjury.intake.tables import Columns
from streamjury.intake.tables.messages import tweets_in
from streamjury.wording import counted
from streamjury_training.data.examples import SHOWN, Examples, Finding, place
from streamjury_training.data.rows import Row, in_folders, in_table, seen_as


def read_labelled(kind: Kind, paths: Sequence[Path], columns: Columns = Columns()) -> Examples:  # noqa: B008
    """A row with no label, or whose text can never be labelled, is noted in `left_out`."""
    examples = Examples([], [])
    with closing(open_reader(kind)) as reader:
        for path in paths:
            if path.is_dir():
                _add(examples, path, in_folders(kind, reader, path))
            else:
                _add(examples, path, in_table(kind, reader, path, columns))
    return examples


def read_unlabelled(kind: Kind, paths: Sequence[Path]) -> list[str]:
    """Whatever `classify tweets` reads, such as a text on each line."""
    texts: list[str] = []
    with closing(open_reader(kind)) as reader:
        for path in paths:
            before = len(texts)
            for batch in tweets_in(path, Fields(), Columns()):
                tweets = open_reader("tweets", IntakeOptions(batch.fields))
                readings = tweets.read(list(map(RawMessage, batch.values)))
                found = [reading.text for reading in readings if isinstance(reading, Content)]
                texts += (text for text in seen_as(kind, reader, found) if isinstance(text, str))
            if len(texts) == before:
                raise DataError(f"{path} has no text; give one text, or one JSON tweet, to a line")
    return texts


def _add(examples: Examples, path: Path, rows: Iterator[Row]) -> None:
    before = len(examples.texts)
    left_out: dict[str, list[str]] = defaultdict(list)
    for text, label, origin, number in rows:
        if isinstance(text, Refusal):
            why = "no text" if text.reason == "empty" else f"a text refused as {text.reason}"
            left_out[why].append(place(origin, number))
        elif not label:
            left_out["no label"].append(place(origin, number))
        else:
            examples.texts.append(text)
            examples.labels.append(label)
            examples.origins.append(origin)
            examples.numbers.append(number)
    thing = "file" if path.is_dir() else "row"
    findings = [
        Finding("left_out", len(at), f"Left out {counted(len(at), thing)} with {why}.", at[:SHOWN])
        for why, at in left_out.items()
    ]
    if len(examples.texts) == before:
        problem = f"{path} has no {thing} with a text and a label."
        raise DataError(" ".join([problem, *map(str, findings)]))
    examples.left_out += findings
