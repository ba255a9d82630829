"""Write the dashboards, and Kubernetes's copy of the alerts: python deploy/generate [FOLDER]."""

import json
import sys
from pathlib import Path
from textwrap import indent

from dashboards import labels, operations
from grafana_foundation_sdk.cog.encoder import JSONEncoder

DEPLOY = Path(__file__).parents[1]
RULE = """\
# Written by `python deploy/generate` from deploy/prometheus/alerts.yml.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: streamjury
spec:
"""


def files() -> dict[str, str]:
    alerts = (DEPLOY / "prometheus/alerts.yml").read_text()
    groups = alerts[alerts.index("groups:") :]
    return {"kubernetes/monitoring/alerts.yaml": RULE + indent(groups, "  ")} | {
        f"grafana/dashboards/{dashboard.__name__}.json": (
            json.dumps(dashboard().build(), cls=JSONEncoder, indent=2, sort_keys=True) + "\n"
        )
        for dashboard in (operations, labels)
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else DEPLOY
    for name, text in files().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
