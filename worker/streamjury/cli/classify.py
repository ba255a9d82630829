import gc
from contextlib import ExitStack, closing
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer

from streamjury.cli.options import KindArgument, Sheet
from streamjury.errors import SettingsError
from streamjury.intake import Fields, IntakeOptions, open_reader
from streamjury.intake.readings import Reader


def classify(
    kind: KindArgument,
    files: Annotated[
        list[Path],
        typer.Argument(
            help="Files or folders. A tweet is a line or a table's row, and a document a file.",
            exists=True,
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
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Write the input back as CSV, with verdict columns.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(help="The file to write. It is CSV if it is named *.csv.", dir_okay=False),
    ] = None,
    text_field: Annotated[
        str | None,
        typer.Option("--text-column", "--text-field", help="The text's column, or path in JSON."),
    ] = None,
    id_field: Annotated[str, typer.Option(help="The same for the id.")] = Fields.id,
    lang_field: Annotated[str, typer.Option(help="The same for the language.")] = Fields.lang,
    keep: Annotated[list[str] | None, typer.Option(help="A field to copy to the verdict.")] = None,
    sheet: Sheet = None,
) -> None:
    """Print the worker's verdicts for files, as JSON Lines or CSV, in input order."""
    # Imports and rows make many objects and few cycles, so most collections would find nothing.
    gc.set_threshold(100_000)
    from streamjury.cli.results import Results, output, write_lines, write_table
    from streamjury.intake.columns import Messages
    from streamjury.intake.tables import Columns
    from streamjury.intake.tables.inputs import batches
    from streamjury.labelling import label
    from streamjury.router import Router

    as_csv |= out is not None and out.suffix.lower() == ".csv"
    fields = Fields(text_field or Fields.text, id_field, lang_field, tuple(keep or ()))
    columns, note = Columns(text_field, sheet=sheet), partial(typer.echo, err=True)
    with output(out, files) as file, ExitStack() as opened:
        router = Router.load(kind, model, dict(map(_route, language or [])))
        gc.freeze()  # or Python would take all of numba apart at exit

        @cache
        def reader(fields: Fields) -> Reader:
            return opened.enter_context(closing(open_reader(kind, IntakeOptions(fields))))

        def results() -> Results:
            for batch in batches(kind, files, fields, columns, prefer_rows=as_csv, note=note):
                messages = Messages(batch.values)
                done = label(reader(batch.fields), router, messages, batch.sources, explain=explain)
                yield batch, done

        if as_csv:
            labels = dict.fromkeys(name for each in router.models for name in each.labels)
            write_table(file, results(), list(labels), explain)
        else:
            write_lines(file, results())


def _route(option: str) -> tuple[str, str]:
    lang, _, model = option.partition("=")
    if not (lang and model):
        raise SettingsError(f"--language {option} names no model; write it as es=sentiment-es")
    return lang, model
