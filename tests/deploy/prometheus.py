"""A real Prometheus with the deployment's settings, scraping one worker often."""

import json
import subprocess
from contextlib import contextmanager
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import yaml

from deploy.programs import DEPLOY, need
from stream.harness import until
from stream.ports import free_port


@contextmanager
def prometheus(folder, target):
    """Gives a function from a query to its series, each as its labels and its value."""
    settings = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())
    settings["global"]["scrape_interval"] = "1s"
    settings["rule_files"] = [str(DEPLOY / "prometheus" / it) for it in settings["rule_files"]]
    settings["scrape_configs"][0]["static_configs"] = [{"targets": [target]}]
    (folder / "prometheus.yml").write_text(yaml.safe_dump(settings))
    address, log = f"127.0.0.1:{free_port()}", folder / "prometheus.log"

    def ask(query):
        url = f"http://{address}/api/v1/query?{urlencode({'query': query})}"
        with build_opener(ProxyHandler({})).open(url, timeout=60) as response:
            found = json.load(response)["data"]["result"]
        return [(series["metric"], float(series["value"][1])) for series in found]

    flags = [
        f"--config.file={folder / 'prometheus.yml'}",
        f"--storage.tsdb.path={folder / 'series'}",
        f"--web.listen-address={address}",
    ]
    with (
        log.open("w") as output,
        subprocess.Popen([need("prometheus"), *flags], stderr=output) as process,
    ):
        try:
            until(lambda: "Server is ready" in log.read_text(), "Prometheus")
            yield ask
        finally:
            process.kill()
