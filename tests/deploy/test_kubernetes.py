"""The manifests fit their schemas, and agree with the worker's settings."""

import shutil

import kubernetes_validate
import pytest
import yaml
from cloudcoil.models.keda import v1alpha1 as keda
from cloudcoil.models.prometheus_operator import v1 as operator

from deploy.programs import DEPLOY, output_of

CUSTOM = {"keda.sh/v1alpha1": keda, "monitoring.coreos.com/v1": operator}
OLDEST_KUBERNETES = "1.31"
# A worker's own needs, with the compiler's on the first start.
WORKER_BYTES = 768 << 20


def build(folder):
    return list(yaml.safe_load_all(output_of("kustomize", "build", folder / "kubernetes")))


@pytest.fixture(scope="module")
def plain():
    return build(DEPLOY)


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    """With every component switched on, in the way that the docs say."""
    folder = shutil.copytree(DEPLOY, tmp_path_factory.mktemp("full") / "deploy")
    file = folder / "kubernetes/kustomization.yaml"
    file.write_text(file.read_text().replace("# - ", "- "))
    return build(folder)


def one(resources, kind):
    (found,) = (resource for resource in resources if resource["kind"] == kind)
    return found


def pod_of(resources):
    return one(resources, "Deployment")["spec"]["template"]


def config_map(resources, reference):
    named = [it for it in resources if it["metadata"]["name"] == reference["name"]]
    return one(named, "ConfigMap")["data"]


@pytest.fixture
def settings_of(tmp_path, settings_in_image):
    """Lays the pod's files out as the kubelet would, and loads the worker's settings."""

    def load(resources):
        pod = pod_of(resources)["spec"]
        (worker,) = pod["containers"]
        volumes = {volume["name"]: volume for volume in pod["volumes"]}
        for mount in worker["volumeMounts"]:
            volume, folder = volumes[mount["name"]], tmp_path / mount["mountPath"].lstrip("/")
            folder.mkdir(parents=True)
            files = config_map(resources, volume["configMap"]) if "configMap" in volume else {}
            if "secret" in volume:
                files = {"password": "the password", "ca.crt": "a certificate"}
            for name, text in files.items():
                (folder / name).write_text(text)
        variables = config_map(resources, worker["envFrom"][0]["configMapRef"]) | {
            it["name"]: it.get("value", "from the Secret").replace("/run/", f"{tmp_path}/run/")
            for it in worker.get("env", [])
        }
        return settings_in_image(tmp_path / worker["args"][-1].lstrip("/"), variables)

    return load


def test_every_resource_fits_its_schema(plain, full):
    assert {"PodMonitor", "TriggerAuthentication"} < {resource["kind"] for resource in full}
    for resource in plain + full:
        if module := CUSTOM.get(resource["apiVersion"]):
            model = getattr(module, resource["kind"]).model_validate(resource)
            # The models drop a field that they do not know.
            assert model.model_dump(by_alias=True, exclude_unset=True) == resource
        else:
            kubernetes_validate.validate(resource, OLDEST_KUBERNETES, strict=True)


def test_the_pod_has_the_time_and_memory_that_its_settings_need(plain, settings_of):
    settings, pod = settings_of(plain), pod_of(plain)["spec"]
    (worker,) = pod["containers"]
    assert (settings.metrics_host, settings.log_format) == ("0.0.0.0", "json")
    assert worker["ports"] == [{"name": "http", "containerPort": settings.metrics_port}]
    assert pod["terminationGracePeriodSeconds"] >= settings.drain_seconds + 10
    limits = settings.pipelines["documents"].limits
    needed = WORKER_BYTES + limits.processes * limits.memory_bytes
    assert int(worker["resources"]["limits"]["memory"].removesuffix("Gi")) << 30 >= needed


def test_keda_follows_each_pipelines_group_up_to_its_partitions(plain, settings_of):
    settings, scaling = settings_of(plain), one(plain, "ScaledObject")["spec"]
    assert scaling["scaleTargetRef"]["name"] == one(plain, "Deployment")["metadata"]["name"]
    assert "replicas" not in one(plain, "Deployment")["spec"]
    assert scaling["maxReplicaCount"] <= settings.partitions
    triggers = [trigger["metadata"] for trigger in scaling["triggers"]]
    assert [(it["consumerGroup"], it["topic"], it["allowIdleConsumers"]) for it in triggers] == [
        (pipeline.group, pipeline.input, "false") for pipeline in settings.pipelines.values()
    ]


def test_the_budget_and_the_monitor_select_the_pods(full):
    labels = pod_of(full)["metadata"]["labels"]
    for kind in ("PodDisruptionBudget", "PodMonitor"):
        assert one(full, kind)["spec"]["selector"]["matchLabels"] == labels
    assert labels[one(full, "PodMonitor")["spec"]["jobLabel"]] == "streamjury"


def test_the_worker_and_every_trigger_log_in_with_the_secret(full, settings_of):
    sasl = settings_of(full).sasl
    assert (sasl.mechanism, sasl.password.get_secret_value()) == ("SCRAM-SHA-512", "the password")
    name = one(full, "TriggerAuthentication")["metadata"]["name"]
    for trigger in one(full, "ScaledObject")["spec"]["triggers"]:
        assert trigger["authenticationRef"] == {"name": name}
        assert {"tls": "enable", "sasl": "scram_sha512"}.items() < trigger["metadata"].items()
