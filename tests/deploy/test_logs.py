"""Each event is one line, and a fault's own words are kept out of it."""

import json
import subprocess
import sys

import pytest

PROGRAM = """
import logging, sys, warnings
from streamjury.errors import SettingsError
from streamjury.observe.logs import faults_logged, start_logging
level, form, text = sys.argv[1:]
start_logging(level, form)
with faults_logged(form):
    {}
"""


def logged(statement, form, level="info", text="private words"):
    program = [sys.executable, "-c", PROGRAM.format(statement), level, form, text]
    ended = subprocess.run(program, capture_output=True, text=True)
    return ended.returncode, ended.stderr


@pytest.mark.parametrize("form", ["text", "json"])
def test_an_unforeseen_fault_gives_its_place_and_only_at_debug_its_words(form):
    status, log = logged("{}[text]", form)
    assert status == 1
    assert "KeyError" in log and "line 8" in log and "private" not in log
    assert "private words" in logged("{}[text]", form, "debug")[1]


@pytest.mark.parametrize("form", ["text", "json"])
def test_an_argument_cannot_forge_a_line_or_steer_a_terminal(form):
    statement = "logging.getLogger('streamjury.x').info('%s: %s', 'tweets', text)"
    (line,) = logged(statement, form, text="a\nERROR b\x1b[2J")[1].splitlines()
    assert "\x1b" not in line


def test_warnings_and_the_last_fault_are_json_too():
    status, log = logged("warnings.warn('old'); raise SettingsError('Set it.')", "json")
    warning, fault = map(json.loads, log.splitlines())
    assert (status, warning["level"]) == (1, "warning")
    assert (fault["level"], fault["message"]) == ("error", "Set it.")
