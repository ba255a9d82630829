import typer

app = typer.Typer(
    help="Export uncertain messages, and retrain with corrections.", no_args_is_help=True
)
