from pathlib import Path
from typing import Annotated

import orjson
import typer


def evaluate(
    model: Annotated[str, typer.Option(help="A model folder or a starter's name.")],
    data: Annotated[
        list[Path],
        typer.Option(
            help="JSON Lines or CSV with `text` and `label`.", exists=True, dir_okay=False
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
) -> None:
    """Score a model, and each of its members, on labelled data."""
    import rich

    from streamjury.model import load
    from streamjury_training import evaluation
    from streamjury_training.data import read_labelled

    loaded = load(model)
    report = evaluation.evaluate(loaded, read_labelled(loaded.kind, data))
    if as_json:
        typer.echo(orjson.dumps(report, option=orjson.OPT_INDENT_2))
    else:
        rich.print(evaluation.as_table(loaded.id, report))
