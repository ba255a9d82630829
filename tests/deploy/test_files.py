"""The alerts pass their tests, and what is generated or written about them is up to date."""

import json
import re
import sys
from itertools import product

import pytest
import yaml

from deploy.programs import DEPLOY, ROOT, alert_rules, output_of


def test_prometheus_takes_its_settings_and_the_alerts_pass_their_tests():
    output_of("promtool", "check", "config", DEPLOY / "prometheus/prometheus.yml")
    output_of("promtool", "test", "rules", DEPLOY / "prometheus/alerts.test.yml")


@pytest.mark.parametrize("rule", alert_rules(), ids=lambda rule: rule["alert"])
def test_an_alert_is_tested_firing_and_quiet_and_has_a_runbook(rule):
    name = rule["alert"]
    tests = yaml.safe_load((DEPLOY / "prometheus/alerts.test.yml").read_text())["tests"]
    cases = [case for test in tests for case in test["alert_rule_test"]]
    assert {"exp_alerts" in case for case in cases if case["alertname"] == name} == {True, False}
    assert rule["annotations"]["runbook"] == f"docs/runbook.md#{name.lower()}"
    assert re.search(rf"(?m)^## {name}$", (ROOT / "docs/runbook.md").read_text())


def test_the_committed_files_are_what_the_generator_writes(tmp_path):
    output_of(sys.executable, DEPLOY / "generate", tmp_path)
    written = [file.relative_to(tmp_path) for file in tmp_path.rglob("*.*")]
    assert len(written) == 3
    for file in written:
        same = (tmp_path / file).read_text() == (DEPLOY / file).read_text()
        assert same, f"{file} is out of date: run python deploy/generate"


@pytest.mark.parametrize("name", ["operations", "labels"])
def test_panels_fill_their_rows_and_do_not_overlap(name):
    panels = json.loads((DEPLOY / f"grafana/dashboards/{name}.json").read_text())["panels"]
    cells = [
        cell
        for at in (panel["gridPos"] for panel in panels)
        for cell in product(range(at["y"], at["y"] + at["h"]), range(at["x"], at["x"] + at["w"]))
    ]
    assert sorted(cells) == list(product(range(len(cells) // 24), range(24)))
