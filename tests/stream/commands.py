"""Running a command on one test's pipeline."""

import json

from stream.harness import command


def commands_for(rig, pipeline, folder, settings=""):
    """Gives a function that runs a command which must succeed, with `flags` for any other use."""
    (folder / "commands.toml").write_text(f"{settings}\n{pipeline.toml}")

    def run(*words):
        ended = command(*words, *run.flags, timeout=250)
        assert ended.returncode == 0, ended.stderr
        return ended

    run.flags = ["--brokers", rig.address, "--config", str(folder / "commands.toml")]
    return run


def json_lines(ended):
    return [json.loads(line) for line in ended.stdout.splitlines()]
