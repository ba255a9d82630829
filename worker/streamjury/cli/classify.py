import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import orjson
import typer

from streamjury.cli.options import KindArgument
from streamjury.errors import DataError, SettingsError
from streamjury.intake import Fields, IntakeOptions, Limits, open_reader
from streamjury.intake.json_values import whole_characters
from streamjury.intake.lines import STANDARD_INPUT
from streamjury.intake.readings import Kind, Notice, RawMessage, Source
from streamjury.intake.tables import read_rows

if TYPE_CHECKING:
    from streamjury.labelling import Outcome

_BATCH_MESSAGES, _BATCH_BYTES = 2000, 4 << 20


def classify(
    kind: KindArgument,
    files: Annotated[
        list[Path],
        typer.Argument(
            help="For tweets, a line or a CSV row is a message; for documents, a file.",
            exists=True,
            dir_okay=False,
            allow_dash=True,
        ),
    ],
    model: Annotated[str | None, typer.Option(help="A model folder or a starter's name.")] = None,
    language: Annotated[
        list[str] | None,
        typer.Option(metavar="LANG=MODEL", help="The model for messages in a language."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the members' votes and the heaviest words.")
    ] = False,
    text_field: Annotated[str, typer.Option(help="The path of a JSON tweet's text.")] = Fields.text,
    id_field: Annotated[str, typer.Option(help="The path of its id.")] = Fields.id,
    lang_field: Annotated[str, typer.Option(help="The path of its language.")] = Fields.lang,
    keep: Annotated[list[str] | None, typer.Option(help="A field to copy to the verdict.")] = None,
) -> None:
    """Print the worker's verdicts for files, as JSON Lines in input order."""
    from streamjury.labelling import label
    from streamjury.router import Router

    router = Router.load(kind, model, dict(map(_route, language or [])))
    options = IntakeOptions(Fields(text_field, id_field, lang_field, tuple(keep or ())))
    columns = [text_field, id_field, lang_field, *(keep or ())]
    with closing(open_reader(kind, options)) as reader:
        for messages, sources in _batches(kind, files, columns):
            outcomes = label(reader, router, messages, sources, explain=explain).outcomes
            sys.stdout.buffer.write(b"\n".join([*map(_line, outcomes, sources), b""]))
            sys.stdout.buffer.flush()


def _route(option: str) -> tuple[str, str]:
    lang, _, model = option.partition("=")
    if not (lang and model):
        raise SettingsError(f"--language {option} names no model; write it as es=sentiment-es")
    return lang, model


def _batches(
    kind: Kind, files: list[Path], columns: list[str]
) -> Iterator[tuple[list[RawMessage], list[Source]]]:
    typed = STANDARD_INPUT in files and sys.stdin.isatty()
    messages: list[RawMessage] = []
    sources: list[Source] = []
    size = 0
    for path in files:
        for value, source in _messages(kind, path, columns):
            messages.append(RawMessage(value))
            sources.append(source)
            size += len(value)
            if typed or len(messages) == _BATCH_MESSAGES or size > _BATCH_BYTES:
                yield messages, sources
                messages, sources, size = [], [], 0
    yield messages, sources


def _messages(kind: Kind, path: Path, columns: list[str]) -> Iterable[tuple[bytes, Source]]:
    name = whole_characters(str(path))
    if kind == "tweets":
        rows = read_rows(path, columns, optional=[Fields.id, Fields.lang])
        return ((row, {"file": name, "line": line}) for line, row in rows)
    try:
        with sys.stdin.buffer if path == STANDARD_INPUT else path.open("rb") as file:
            # One byte past the limit is enough for intake to refuse it.
            return [(file.read(Limits.document_bytes + 1), {"file": name})]
    except OSError as error:
        raise DataError(f"cannot read {path}: {error}") from error


def _line(outcome: "Outcome", source: Source) -> bytes:
    if isinstance(outcome, bytes):
        return outcome
    if isinstance(outcome, Notice):
        return orjson.dumps({"skipped": outcome.kind, "source": source})
    return orjson.dumps({"reason": outcome.reason, "detail": outcome.detail, "source": source})
