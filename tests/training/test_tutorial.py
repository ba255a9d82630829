"""The tutorial's commands, from the page itself, in a real shell."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "tutorial.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_page_quotes_its_files():
    tickets = ROOT / "examples" / "tickets"
    assert blocks("toml") == [(tickets / "pipeline.toml").read_text()]
    assert set(blocks("csv")[0].splitlines()) < set(
        (tickets / "labelled.csv").read_text().splitlines()
    )


@pytest.mark.timeout(600)
def test_five_commands_lead_from_a_csv_file_to_verdicts(tmp_path):
    commands = "".join(blocks("sh")).splitlines()
    assert len(commands) == 5
    review = 'streamjury tail tickets.review --from-beginning --count 1 --brokers "$(<broker.txt)"'
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "STREAMJURY_METRICS_PORT": "0",
        # Training then goes on without the pretrained model, as it does with no network.
        "HF_HUB_OFFLINE": "1",
        "HF_HOME": str(tmp_path / "cache"),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }
    with (tmp_path / "printed").open("w") as printed:
        shell = subprocess.Popen(
            ["bash", "-ec", "\n".join([*commands, review])],
            cwd=tmp_path,
            env=environment,
            stdout=printed,
            start_new_session=True,
        )
    try:
        assert shell.wait(580) == 0
    finally:
        os.killpg(shell.pid, signal.SIGKILL)

    *verdicts, reviewed = map(json.loads, (tmp_path / "printed").read_text().splitlines())
    verdicts.sort(key=lambda verdict: verdict["id"])
    assert [v["label"] for v in verdicts[:4]] == ["billing", "delivery", "account", "fault"]
    assert [v.get("uncertain", False) for v in verdicts] == [False] * 4 + [True]
    assert reviewed == verdicts[4]
    assert "That leaves" in (tmp_path / "tickets-model.report.html").read_text()
