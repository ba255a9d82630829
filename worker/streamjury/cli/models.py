from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import orjson
import typer

if TYPE_CHECKING:
    from streamjury.versions.promotion import Change

app = typer.Typer(help="Inspect, promote and roll back models.", no_args_is_help=True)

Versions = Annotated[
    Path, typer.Argument(help="A folder that holds a model folder for each version.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command("list")
def list_versions(
    folder: Annotated[
        Path | None, typer.Argument(help="A folder of versions. With none, the starters.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the versions in a folder, the oldest first, and say which is live."""
    from rich.console import Console

    from streamjury.bundle.folder import STARTERS
    from streamjury.versions.listing import as_table, listing

    rows = listing(folder or STARTERS)
    if as_json:
        _print_json(rows)
    else:
        Console(width=1000).print(as_table(rows))


@app.command()
def show(
    model: Annotated[
        str, typer.Argument(help="A model folder, a folder of versions, or a starter's name.")
    ],
    as_json: AsJson = False,
) -> None:
    """Check a model, and say what it is made of and how it was trained."""
    from streamjury.versions.checking import checked
    from streamjury.versions.listing import describe

    facts = describe(model, checked(model))
    if as_json:
        _print_json(facts)
        return
    for name, fact in facts.items():
        _say(f"{name:<16}{', '.join(fact) if isinstance(fact, list) else fact}")


@app.command()
def promote(
    folder: Versions,
    version: Annotated[
        str, typer.Argument(help="A version's name, or a model folder or starter to copy in.")
    ],
) -> None:
    """Check a version and make it live. Running workers take it up within seconds."""
    from streamjury.versions import promotion

    announce(folder, promotion.promote(folder, version))


@app.command()
def rollback(folder: Versions) -> None:
    """Undo the last promotion."""
    from streamjury.versions import promotion

    announce(folder, promotion.roll_back(folder))


def announce(folder: Path, change: "Change") -> None:
    version, model, before = change
    _say(f"{version} is live in {folder}: {model.id}")
    if before and before.labels != model.labels:
        _say(f"Note: its labels are {model.labels}, and those of {before.id} were {before.labels}")
    if before and before.lang != model.lang:
        _say(
            f"Note: it is for texts in {model.lang}, and {before.id} was for {before.lang}. "
            f"Texts in {before.lang} now need a model in `languages`, or they are marked uncertain"
        )


def _say(line: str) -> None:
    from streamjury.observe.terminal import one_line

    typer.echo(one_line(line))


def _print_json(facts: Any) -> None:
    typer.echo(orjson.dumps(facts, option=orjson.OPT_INDENT_2))
