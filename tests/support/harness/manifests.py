"""What Kustomize and Compose make of the deployment files."""

import json
import os
import subprocess
from functools import cache

import yaml

from harness.programs import ROOT, program

OVERLAYS = sorted(f"overlays/{folder.name}" for folder in (ROOT / "k8s/overlays").iterdir())
JOBS = sorted(f"jobs/{folder.name}" for folder in (ROOT / "k8s/jobs").iterdir())
COMPOSE_PASSWORDS = ["REDIS_PASSWORD", "POSTGRES_PASSWORD", "GATEWAY_PASSWORD", "GRAFANA_PASSWORD"]


@cache
def rendered(folder):
    done = subprocess.run([program("kubectl"), "kustomize", ROOT / "k8s" / folder], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return list(yaml.safe_load_all(done.stdout))


def of_kind(objects, kind):
    return {each["metadata"]["name"]: each for each in objects if each["kind"] == kind}


def pods(objects):
    """Each workload's pod template, by the workload's name."""
    specs = {
        each["metadata"]["name"]: each["spec"]["jobTemplate"]["spec"] if each["kind"] == "CronJob" else each["spec"]
        for each in objects
        if each["kind"] in ("Deployment", "StatefulSet", "Job", "CronJob")
    }
    return {name: spec["template"] for name, spec in specs.items()}


def compose_config(variables, profile="*"):
    command = [program("docker-compose"), "--file", ROOT / "deploy/compose.yaml", "--env-file", os.devnull]
    command += ["--profile", profile, "config", "--format", "json"]
    return subprocess.run(command, env=variables, capture_output=True, text=True)


def compose_services(variables, profile="*"):
    done = compose_config(variables, profile)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]
