from pathlib import Path
from typing import Annotated

import orjson
import typer

from streamjury.errors import SettingsError


def evaluate(
    model: Annotated[
        list[str], typer.Option(help="A model folder or a starter's name. Give two to compare.")
    ],
    data: Annotated[
        list[Path],
        typer.Option(
            help="JSON Lines or CSV with `text` and `label`.", exists=True, dir_okay=False
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
) -> None:
    """Score a model and each of its members on labelled data, or compare two models."""
    import rich

    from streamjury.model import load
    from streamjury_training.comparison import check_comparable, compare_trials
    from streamjury_training.data import read_labelled
    from streamjury_training.evaluation import as_table, try_model

    if len(model) > 2:
        raise SettingsError(f"--model is given {len(model)} times; give one, or two to compare")
    models = list(map(load, model))
    check_comparable(models[0], models[-1])
    examples = read_labelled(models[0].kind, data)
    trials = [try_model(one, examples) for one in models]
    scores = [{"model": one.id, **trial.scores} for one, trial in zip(models, trials, strict=True)]
    comparison = compare_trials((models[0].id, models[1].id), *trials) if models[1:] else None
    if as_json:
        answer = comparison.as_json() | {"scores": scores} if comparison else scores[0]
        typer.echo(orjson.dumps(answer, option=orjson.OPT_INDENT_2))
        return
    for own in scores:
        rich.print(as_table(own["model"], own))
    if comparison:
        typer.echo(comparison)
