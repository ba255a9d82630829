"""The programs that check the deployment's files."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from stream.harness import environment

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"


def need(program):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program} on the PATH")
    return program


def output_of(program, *words, **variables):
    ended = subprocess.run(
        [need(program), *map(str, words)],
        capture_output=True,
        text=True,
        cwd=ROOT,
        env=environment() | variables,
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


def alert_rules():
    (group,) = yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_text())["groups"]
    return group["rules"]
