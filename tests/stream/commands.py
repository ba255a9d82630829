"""Commands on one test's pipeline, run in this process, which spares each a second of imports."""

import json
from unittest.mock import patch

from typer.testing import CliRunner

from streamjury.cli import app


def commands_for(rig, pipeline, folder, settings=""):
    """Gives a function that runs a command. It must succeed, or raise its own error."""
    (folder / "commands.toml").write_text(f"{settings}\n{pipeline.toml}")
    flags = "--brokers", rig.address, "--config", folder / "commands.toml"

    def run(*words):
        with patch("streamjury.observe.logs.start_logging"):
            ended = CliRunner().invoke(app, [*map(str, words + flags)], catch_exceptions=False)
        assert ended.exit_code == 0, ended.stderr
        return ended

    return run


def json_lines(ended):
    return [json.loads(line) for line in ended.stdout.splitlines()]
