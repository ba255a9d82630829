from typing import Annotated

import typer

READABLE_RATE = 12


def demo(
    count: Annotated[
        int | None, typer.Option(min=1, help="End once this many messages are answered.")
    ] = None,
    rate: Annotated[
        int | None,
        typer.Option(
            min=0,
            help="Messages a second. 0 sends them as fast as they are answered.",
            show_default=f"{READABLE_RATE}, or 0 with --count",
        ),
    ] = None,
) -> None:
    """Watch the real worker label sample tweets and documents. Needs no Kafka."""
    typer.echo("Loading the models. The first start also compiles their kernels.", err=True)

    from streamjury.observe.logs import start_logging
    from streamjury.stream.demo.show import run_demo

    start_logging("error")
    run_demo(count, (0 if count else READABLE_RATE) if rate is None else rate)
