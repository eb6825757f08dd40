"""Redis, PostgreSQL and Triton servers that a test can stop and start."""

import os
import secrets
import shutil
import signal
import sys
import sysconfig
import tempfile
from contextlib import ExitStack
from pathlib import Path
from subprocess import run

import httpx
import psycopg
import redis

from harness.programs import TOOLS, eventually, free_port, missing, program, running


class Backend:
    stop_signal = signal.SIGKILL

    def __enter__(self):
        self._cleanup = ExitStack()
        with self._cleanup as cleanup:
            self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="sketsa-test-")))
            self.port, self.options = free_port(), {}
            self.command = self.prepare()
            self.start()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self.stop()
        self._cleanup.close()

    def start(self):
        log = self.folder / "log"
        self.process = self._cleanup.enter_context(running(self.command, log, **self.options))
        away = (redis.RedisError, psycopg.OperationalError, httpx.TransportError)
        eventually(lambda: self.process.poll() is not None or self.answers(), errors=away)
        assert self.process.poll() is None, log.read_text()

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()


class RedisServer(Backend):
    def prepare(self):
        password = secrets.token_hex(16)
        self.url = f"redis://:{password}@127.0.0.1:{self.port}"
        self.client = redis.Redis.from_url(self.url)
        options = ["--bind", "127.0.0.1", "--port", self.port, "--requirepass", password, "--dir", self.folder]
        return [program("redis-server"), *options, "--save", "", "--appendonly", "yes", "--appendfsync", "no"]

    def answers(self):
        return self.client.ping()


class PostgresServer(Backend):
    stop_signal = signal.SIGINT

    def prepare(self):
        initdb, self._password = Path(program("initdb")), secrets.token_hex(16)
        (self.folder / "password").write_text(self._password)
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "nobody")
            self.options = {"user": "nobody", "cwd": self.folder}
        data = self.folder / "data"
        options = [
            "-U",
            "sketsa",
            "-A",
            "scram-sha-256",
            "--pwfile",
            self.folder / "password",
            "-E",
            "UTF8",
            "--no-sync",
        ]
        run([initdb, "-D", data, "--locale=C", *options], check=True, capture_output=True, **self.options)
        return [initdb.with_name("postgres"), "-D", data, "-h", "127.0.0.1", "-p", self.port, "-k", "", "-F"]

    def url(self, database="postgres"):
        return f"postgresql://sketsa:{self._password}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def answers(self):
        psycopg.connect(self.url()).close()
        return True


class TritonServer(Backend):
    """NVIDIA's wheel has only the Python backend, so triton_backend.py stands in for the ONNX Runtime one."""

    stop_signal = signal.SIGTERM

    def __init__(self, repository=None):
        """With a repository it loads what is there, and no more. Without one, it takes what it is sent."""
        self._repository = repository

    def prepare(self):
        home = next(TOOLS.glob("triton/lib/python*/site-packages/pytriton/tritonserver"), None) or missing("Triton")
        backends = self.folder / "backends"
        shutil.copytree(home / "backends", backends)
        stub = home / "python_backend_stubs" / "{}.{}".format(*sys.version_info) / "triton_python_backend_stub"
        Path(shutil.copy(stub, backends / "python")).chmod(0o755)
        (backends / "onnxruntime").mkdir()
        (self.folder / "empty").mkdir()
        shutil.copy(Path(__file__).with_name("triton_backend.py"), backends / "onnxruntime" / "model.py")
        libraries = [sysconfig.get_config_var("LIBDIR"), *home.parents[1].glob("nvidia_pytriton.libs")]
        paths = {"PATH": f"{TOOLS}/triton/bin:{os.environ['PATH']}", "LD_LIBRARY_PATH": ":".join(map(str, libraries))}
        self.options = {"env": os.environ | paths | {"ORT_DISABLE_TELEMETRY": "1"}}
        self.url, self._http_port = f"127.0.0.1:{self.port}", free_port()
        return [
            home / "bin" / "tritonserver",
            f"--model-repository={self._repository or self.folder / 'empty'}",
            f"--backend-directory={backends}",
            f"--model-control-mode={'none' if self._repository else 'explicit'}",
            "--disable-auto-complete-config",
            "--allow-metrics=false",
            "--exit-timeout-secs=3",
            *("--grpc-address=127.0.0.1", f"--grpc-port={self.port}"),
            *("--http-address=127.0.0.1", f"--http-port={self._http_port}"),
        ]

    def answers(self):
        return httpx.get(f"http://127.0.0.1:{self._http_port}/v2/health/ready").is_success

    def loaded(self):
        statistics = httpx.get(f"http://127.0.0.1:{self._http_port}/v2/models/stats", timeout=60).json()
        return {model["name"] for model in statistics.get("model_stats", ())}
