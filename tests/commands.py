"""The command line, run in this process."""

from typer.testing import CliRunner

from streamjury.cli import app


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, f"status {result.exit_code}: {result.output}"
    return result
