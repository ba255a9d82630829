from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from streamjury.cli.options import (
    KindArgument,
    LabelColumn,
    LabelledData,
    Sheet,
    TextColumn,
)
from streamjury.errors import needing_extra


def _file(help: str) -> Any:
    return typer.Option(help=help, exists=True, dir_okay=False, show_default=False)


def train(
    kind: KindArgument,
    data: LabelledData,
    out: Annotated[Path, typer.Option(help="The model folder to write.")],
    val: Annotated[
        Path | None, typer.Option(help="Labelled rows that no member trains on.", exists=True)
    ] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    sheet: Sheet = None,
    target_precision: Annotated[
        float | None,
        typer.Option(help="Such as 0.9: mark verdicts uncertain until so many others are right."),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(help="Where to write the HTML report.", show_default="OUT.report.html"),
    ] = None,
    no_report: Annotated[bool, typer.Option("--no-report", help="Write no HTML report.")] = False,
    preset: Annotated[
        Literal["fast", "accurate", "paper"], typer.Option(help="Which members to train.")
    ] = "fast",
    members: Annotated[
        str | None, typer.Option(help="Exactly these members, such as ngram,centroid.")
    ] = None,
    combiner: Annotated[
        str | None,
        typer.Option(help="stacking, soft-vote, vote, vote-neu, vote-none or vote-ordinal."),
    ] = None,
    lang: Annotated[
        str | None, typer.Option(help="Such as en or es. Detected from the data if not given.")
    ] = None,
    balance: Annotated[
        bool | None,
        typer.Option(help="Make rare labels count for more. By default, for tweets only."),
    ] = None,
    lexicons: Annotated[
        Path | None, typer.Option(help="A folder of lexicons.", exists=True, file_okay=False)
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A BERT-like model: a folder or a Hugging Face name.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, _file("More texts, one to a line, without labels. May be repeated.")
    ] = None,
    vectors: Annotated[
        Literal["cbow", "tfidf", "weighted"] | None,
        typer.Option(help="What dnn, rcnn and bilstm are fed. `weighted` is CBOW times TF-IDF."),
    ] = None,
    vectors_file: Annotated[
        Path | None, _file("word2vec, GloVe or fastText vectors to use in place of CBOW's.")
    ] = None,
    reduce: Annotated[
        int | None, typer.Option(min=1, help="Reduce the input of dnn to this many dimensions.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Same data and seed, same model.")] = 0,
) -> None:
    """Train a model on labelled data, write it to a folder, and say how far to trust it."""
    from streamjury.bundle.contents import save
    from streamjury.bundle.folder import check_replaceable
    from streamjury.intake.mapping import named_language
    from streamjury.model import load

    with needing_extra("train", "training"):
        from streamjury_training import trainer
        from streamjury_training.data import Columns, read_labelled, read_unlabelled
        from streamjury_training.data.checks import check
        from streamjury_training.progress import console, say
        from streamjury_training.recipe import Recipe, named_members
        from streamjury_training.report import page, terminal
        from streamjury_training.report.of_training import report_on

    recipe = Recipe(
        kind,
        preset,
        members=named_members(members),
        combiner=combiner,
        lang=named_language(lang) if lang else None,
        balance=balance,
        lexicons=lexicons,
        encoder=encoder,
        vectors=vectors,
        vectors_file=vectors_file,
        reduce=reduce,
        seed=seed,
        target_precision=target_precision,
    )
    check_replaceable(out)
    # Beside the folder, and not in it: the report quotes the data, and a model gets shipped.
    report = None if no_report else report or Path(f"{out.resolve()}.report.html")
    if report:
        page.check_writable(report)
    columns = Columns(text_column, label_column, sheet)
    checked = check(
        read_labelled(kind, data, columns), read_labelled(kind, [val], columns) if val else None
    )
    terminal.show_data(checked.counts, checked.findings)

    more = read_unlabelled(kind, unlabelled or [])
    trained = trainer.train(out.resolve().name, recipe, checked.examples, checked.validation, more)
    save(trained.contents, out)
    model = load(out)
    say(f"Wrote {model.id} to {out}, with the members {', '.join(model.jury.members)}")

    judged = report_on(model, trained, checked)
    terminal.show(judged, console)
    if report:
        page.write(judged, report)
