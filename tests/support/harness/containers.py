"""Runs a container's command as a plain process, with the environment that its manifest gives it.

Only places are changed: mounts become folders, and every host and port becomes a free port on loopback.
"""

import json
import os
import re
import secrets
import shlex
import shutil
import signal
import subprocess
from collections import defaultdict
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import httpx
import psycopg

from harness.backends import PostgresServer
from harness.manifests import of_kind, pods
from harness.programs import ROOT, eventually, free_port, program, running

_RUNTIME = (ROOT / "deploy/Dockerfile").read_text().partition(" AS runtime\n")[2].partition("\nFROM")[0]
ENTRYPOINT = json.loads(re.search(r"^ENTRYPOINT (.*)", _RUNTIME, re.MULTILINE)[1])
IMAGE_ENVIRONMENT = dict(pair.split("=") for pair in shlex.split(re.search(r"^ENV (.*)", _RUNTIME, re.MULTILINE)[1]))

# Compose leaves the first two to their defaults.
_PORT_SETTINGS = {"SKETSA_PORT": 8600, "SKETSA_GRPC_PORT": 8601, "SKETSA_METRICS_PORT": None}


@dataclass
class Container:
    """`mounts` are folders, by their paths in the container. Probes are (port, path), or commands."""

    name: str
    command: list
    environment: dict
    mounts: dict
    probes: list = field(default_factory=list)


class Site:
    """One deployment's names, secrets and volumes."""

    def __init__(self, folder, venv):
        self.folder, self.venv, self.cleanup = folder, venv, ExitStack()
        self.ports = defaultdict(free_port)
        self.secrets = defaultdict(lambda: defaultdict(lambda: secrets.token_hex(16)))
        self.processes = {}

    def volume(self, name):
        (folder := self.folder / name).mkdir(exist_ok=True)
        return folder

    def from_pod(self, objects, name, **given):
        """`given` is what Kubernetes itself would set."""
        pod, maps = pods(objects)[name]["spec"], of_kind(objects, "ConfigMap")
        (spec,), environment = pod["containers"], dict(given)

        def expand(text):
            return re.sub(r"\$\((\w+)\)", lambda found: environment[found[1]], text)

        for source in spec.get("envFrom", []):
            settings, secret = source.get("configMapRef"), source.get("secretRef")
            environment |= maps[settings["name"]]["data"] if settings else self.secrets[secret["name"]]
        for variable in spec.get("env", []):
            if secret := variable.get("valueFrom", {}).get("secretKeyRef"):
                environment[variable["name"]] = self.secrets[secret["name"]][secret["key"]]
            elif "value" in variable:
                environment[variable["name"]] = expand(variable["value"])
        folders = {}
        for volume in pod["volumes"]:
            claim = volume.get("persistentVolumeClaim", {}).get("claimName")
            folders[volume["name"]] = folder = self.volume(claim or f"{name}-{volume['name']}")
            for file, text in (maps[volume["configMap"]["name"]]["data"] if "configMap" in volume else {}).items():
                (folder / file).write_text(text)
        mounts = {m["mountPath"]: folders.get(m["name"]) or self.volume(f"{name}-data") for m in spec["volumeMounts"]}
        ports = {port["name"]: port["containerPort"] for port in spec.get("ports", [])}
        probes = [spec[kind] for kind in ("startupProbe", "readinessProbe", "livenessProbe") if kind in spec]
        checks = [(ports[p["httpGet"]["port"]], p["httpGet"]["path"]) for p in probes if "httpGet" in p]
        checks += [p["exec"]["command"] for p in probes if "exec" in p]
        command = [*map(expand, spec.get("command", ENTRYPOINT) + spec.get("args", []))]
        return Container(name, command, environment, mounts, checks)

    def from_compose(self, name, service):
        mounts = {path.split(":")[0]: self.volume(f"{name}-{path[1:4]}") for path in service["tmpfs"]}
        for volume in service.get("volumes", []):
            source = volume["source"]
            mounts[volume["target"]] = Path(source) if volume["type"] == "bind" else self.volume(source)
        command = (service.get("entrypoint") or ENTRYPOINT) + (service.get("command") or [])
        test = service.get("healthcheck", {}).get("test")
        return Container(name, command, service.get("environment", {}), mounts, [test[1:]] if test else [])

    def url(self, name, port):
        return f"http://127.0.0.1:{self.ports[name, port]}"

    def local(self, container, text):
        paths = "|".join(map(re.escape, container.mounts))
        text = re.sub(rf"(^|=)({paths})(?=/|$)", lambda found: f"{found[1]}{container.mounts[found[2]]}", text)
        hosts = r"\b(redis|postgres|gateway|triton)(?:\.sketsa\.svc)?:(\d{4})\b"
        text = re.sub(hosts, lambda found: f"127.0.0.1:{self.ports[found[1], int(found[2])]}", text)
        return text.replace("0.0.0.0", "127.0.0.1").replace("distributed-training-0.distributed-training", "127.0.0.1")

    def options(self, container):
        environment = {k: self.local(container, v) for k, v in (IMAGE_ENVIRONMENT | container.environment).items()}
        for setting, default in _PORT_SETTINGS.items():
            if port := environment.get(setting, default):
                environment[setting] = str(self.ports[container.name, int(port)])
        tools = [self.venv / "bin", Path(program("initdb")).parent, Path(program("redis-server")).parent, os.defpath]
        environment["PATH"] = os.pathsep.join(map(str, tools))
        environment |= {"REDIS_BIND": "127.0.0.1", "REDIS_LISTEN_PORT": str(self.ports["redis", 6379])}
        return {"env": environment, "cwd": container.mounts["/data" if container.name == "redis" else "/tmp"]}

    def start(self, container):
        options, (first, *rest) = self.options(container), (self.local(container, part) for part in container.command)
        command = [shutil.which(first, path=options["env"]["PATH"]), *rest]
        log = self.folder / f"{container.name}.log"
        process = self.cleanup.enter_context(running(command, log, **options, start_new_session=True))
        self.cleanup.callback(_end_group, process)
        self.processes[container.name] = process
        return container

    def start_postgres(self, container):
        """Stands in for the image's entry point: a superuser, and then the manifest's script for the first start."""
        server, variables = self.cleanup.enter_context(PostgresServer()), container.environment
        self.ports["postgres", 5432] = server.port
        user, password = variables["POSTGRES_USER"], variables["POSTGRES_PASSWORD"]
        with psycopg.connect(server.url()) as connection:
            connection.execute(f"CREATE ROLE {user} LOGIN SUPERUSER PASSWORD '{password}'")
        with psycopg.connect(server.url(), user=user, password=password) as connection:
            connection.execute("ALTER ROLE sketsa RENAME TO unused")
        variables = variables | {"PGHOST": "127.0.0.1", "PGPORT": str(server.port), "PGPASSWORD": password}
        script = "/docker-entrypoint-initdb.d/create-database.sh"
        self.run(replace(container, command=["sh", script], environment=variables))

    def finish(self, container):
        """Its exit code and all that it printed."""
        return self.processes[container.name].wait(600), self.log(container)

    def run(self, container):
        code, printed = self.finish(self.start(container))
        assert code == 0, printed
        return printed

    def log(self, container):
        return (self.folder / f"{container.name}.log").read_text()

    def passes(self, container, probe):
        if isinstance(probe, list):
            return subprocess.run(probe, **self.options(container), capture_output=True).returncode == 0
        return httpx.get(self.url(container.name, probe[0]) + probe[1]).is_success

    def wait_for_probes(self, *containers):
        for container in containers:
            process = self.processes[container.name]
            assert container.probes
            for probe in container.probes:
                eventually(
                    lambda process=process, container=container, probe=probe: (
                        process.poll() is not None or self.passes(container, probe)
                    ),
                    180,
                    [httpx.TransportError],
                )
            assert process.poll() is None, self.log(container)


def _end_group(process):
    """As when a container ends, its other processes go too."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
