"""Every overlay and job, applied to a real kube-apiserver."""

import os
from copy import deepcopy
from pathlib import Path

import pytest

from harness.api_server import ApiServer, Etcd
from harness.manifests import JOBS, OVERLAYS, of_kind, pods, rendered
from harness.programs import ROOT

# config/crd/bases of KEDA's repository.
KEDA_CRDS = Path(os.environ.get("KEDA_CRDS", ROOT.parent / "shared" / "k8s"))


def is_kedas(thing):
    return thing["apiVersion"].startswith("keda.sh/")


def as_pod(name, template):
    spec = deepcopy(template["spec"])
    # A StatefulSet's controller adds its claim.
    if name in ("redis", "postgres"):
        spec["volumes"].append({"name": "data", "persistentVolumeClaim": {"claimName": "data"}})
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": "sketsa"}, "spec": spec}


def accepted(done):
    assert (done.returncode, done.stderr) == (0, "")
    return len(done.stdout.splitlines())


@pytest.fixture(scope="module")
def server():
    with Etcd() as etcd, ApiServer(etcd) as server:
        accepted(server.apply(of_kind(rendered("base"), "Namespace").values()))
        yield server


@pytest.fixture(scope="module")
def server_with_keda(server):
    if not (files := [f"--filename={file}" for file in KEDA_CRDS.glob("keda.sh_*.yaml")]):
        pytest.skip("KEDA_CRDS does not name a folder of KEDA's custom resource definitions")
    accepted(server.kubectl("apply", "--server-side", *files))
    accepted(server.kubectl("wait", "--for=condition=Established", "--timeout=90s", *files))
    return server


@pytest.mark.parametrize("folder", OVERLAYS + JOBS)
def test_it_applies_and_its_pods_are_admitted_at_the_restricted_level(server, folder):
    objects = [each for each in rendered(folder) if not is_kedas(each)]
    assert accepted(server.apply(objects)) == len(objects)
    templates = pods(objects)
    assert accepted(server.apply([as_pod(*each) for each in templates.items()], "--dry-run=server")) == len(templates)


@pytest.mark.parametrize("folder", OVERLAYS)
def test_kedas_objects_apply(server_with_keda, folder):
    assert accepted(server_with_keda.apply(filter(is_kedas, rendered(folder)))) == 4


def test_a_pod_that_may_run_as_root_is_refused(server):
    pod = as_pod("gateway", pods(rendered("base"))["gateway"])
    del pod["spec"]["securityContext"]["runAsNonRoot"]
    assert 'violates PodSecurity "restricted' in server.apply([pod], "--dry-run=server").stderr


def test_a_misspelt_field_of_kedas_is_refused(server_with_keda):
    scaler = deepcopy(of_kind(rendered("base"), "ScaledObject")["text-to-sketch"])
    scaler["spec"]["minReplicas"] = 1
    assert "minReplicas" in server_with_keda.apply([scaler], "--dry-run=server").stderr
