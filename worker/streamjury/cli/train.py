from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from streamjury.cli.options import KindArgument, needing_the_train_extra


def _file(help: str) -> Any:
    return typer.Option(help=help, exists=True, dir_okay=False, show_default=False)


def train(
    kind: KindArgument,
    data: Annotated[
        list[Path], _file("JSON Lines or CSV with `text` and `label`. May be repeated.")
    ],
    out: Annotated[Path, typer.Option(help="The model folder to write.")],
    val: Annotated[Path | None, _file("Labelled rows that no member trains on.")] = None,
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
    """Train a model on labelled data, and write it to a folder."""
    from streamjury.bundle.contents import save
    from streamjury.bundle.folder import check_replaceable
    from streamjury.intake.mapping import named_language
    from streamjury.model import load

    with needing_the_train_extra():
        from streamjury_training import trainer
        from streamjury_training.data import read_labelled, read_unlabelled
        from streamjury_training.evaluation import as_table, evaluate
        from streamjury_training.progress import console, say
        from streamjury_training.recipe import Recipe

    recipe = Recipe(
        kind,
        preset,
        members=tuple(members.replace(",", " ").split()) if members else None,
        combiner=combiner,
        lang=named_language(lang) if lang else None,
        balance=balance,
        lexicons=lexicons,
        encoder=encoder,
        vectors=vectors,
        vectors_file=vectors_file,
        reduce=reduce,
        seed=seed,
    )
    check_replaceable(out)
    examples = read_labelled(kind, data)
    validation = read_labelled(kind, [val]) if val else None
    more = read_unlabelled(kind, unlabelled or [])
    contents = trainer.train(out.resolve().name, recipe, examples, validation, more).contents
    save(contents, out)

    model = load(out)
    for stage, report in contents.training["held_out"].items():
        console.print(as_table(f"The {stage}, on rows that its members did not train on", report))
    if validation:
        console.print(as_table(str(val), evaluate(model, validation)))
    say(f"Wrote {model.id} to {out}, with the members {', '.join(model.jury.members)}")
