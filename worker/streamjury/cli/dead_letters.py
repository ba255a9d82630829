import typer

app = typer.Typer(help="List and replay dead letters.", no_args_is_help=True)
