import typer

app = typer.Typer(help="Inspect, promote and roll back models.", no_args_is_help=True)
