"""The Compose file is valid, shut to the network, and in step with what it starts."""

import json
import os
import re
import tomllib
from pathlib import Path

import pytest
import typer.main
import yaml

from deploy.programs import DEPLOY, ROOT, output_of
from streamjury.cli import app


def compose(**variables):
    words = ["--env-file", os.devnull, "config", "--format", "json"]
    return json.loads(output_of("docker-compose", *words, **variables))["services"]


@pytest.fixture(scope="module")
def services():
    return compose()


def outside(service, path):
    """The file in the clone that a container sees at this path."""
    (mount,) = (it for it in service["volumes"] if Path(path).is_relative_to(it["target"]))
    return mount["source"] / Path(path).relative_to(mount["target"])


def test_ports_are_on_loopback_and_images_are_pinned(services):
    assert services.keys() == {"kafka", "worker", "feed", "prometheus", "grafana"}
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    (base,) = re.findall(r"FROM (\S+) AS base", (DEPLOY / "Dockerfile").read_text())
    for image in [base, *(it["image"] for it in services.values() if "build" not in it)]:
        assert re.search(r":v?\d+\.\d+\.\d+", image)


def test_every_folder_that_is_mounted_exists_and_is_read_only(services):
    mounts = [mount for service in services.values() for mount in service["volumes"]]
    for mount in (it for it in mounts if it["type"] == "bind"):
        assert Path(mount["source"]).is_dir() and mount["read_only"]


@pytest.mark.parametrize("name", ["worker", "feed"])
def test_our_services_have_commands_and_settings_that_work(services, name, settings_in_image):
    service = services[name]
    command, *words = service["command"]
    flags = typer.main.get_command(app).commands[command].make_context(command, words).params
    variables = {name: value for name, value in service["environment"].items() if value is not None}
    settings = settings_in_image(outside(service, flags["config"]), variables)
    assert f"//{settings.brokers}" in services["kafka"]["environment"]["KAFKA_ADVERTISED_LISTENERS"]
    assert (settings.log_format, settings.token) == ("json", None)
    assert int(services["worker"]["stop_grace_period"].removesuffix("s")) > settings.drain_seconds
    assert service["read_only"]


def test_a_token_and_another_port_come_from_the_shell():
    services = compose(STREAMJURY_TOKEN="sixteen-or-more-letters", KAFKA_PORT="9192")
    assert services["worker"]["environment"]["STREAMJURY_TOKEN"] == "sixteen-or-more-letters"
    assert services["kafka"]["ports"][0]["published"] == "9192"
    assert "//127.0.0.1:9192" in services["kafka"]["environment"]["KAFKA_ADVERTISED_LISTENERS"]


def test_grafana_finds_its_dashboards_and_prometheus_finds_the_worker(services):
    def read(service, path):
        return yaml.safe_load(outside(services[service], path).read_text())

    def address(name):
        return f"{name}:{services[name]['ports'][0]['target']}"

    prometheus = read("prometheus", "/etc/prometheus/prometheus.yml")
    assert prometheus["scrape_configs"][0]["static_configs"] == [{"targets": [address("worker")]}]
    provisioning = "/etc/grafana/provisioning"
    (source,) = read("grafana", f"{provisioning}/datasources/prometheus.yml")["datasources"]
    assert source["url"] == f"http://{address('prometheus')}"
    assert source["jsonData"]["timeInterval"] == prometheus["global"]["scrape_interval"]
    (provider,) = read("grafana", f"{provisioning}/dashboards/streamjury.yml")["providers"]
    home = services["grafana"]["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]
    folder = outside(services["grafana"], provider["options"]["path"])
    assert outside(services["grafana"], home) in folder.iterdir()


def test_the_build_is_given_all_that_the_wheel_is_made_of():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = [project["project"]["readme"], *wheel["packages"], *wheel.get("force-include", [])]
    given = re.findall(r"(?m)^!(.+)", (ROOT / ".dockerignore").read_text())
    assert {Path(path).parts[0] for path in needed} <= set(given)
    (extra,) = re.findall(r'"\.\[(.+)\]"', (DEPLOY / "Dockerfile").read_text())
    assert extra in project["project"]["optional-dependencies"].keys() - {"train", "dev"}
