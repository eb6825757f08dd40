import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import sketsa

pytestmark = pytest.mark.skipif(not shutil.which("redis-server"), reason="needs redis-server")


class Serve:
    """The real `sketsa serve`."""

    def __init__(self, data):
        self.data, self.url, self.key = data, ":0", None

    def start(self):
        command = [sys.executable, "-m", "sketsa", "serve", "--data-dir", self.data, "--port", self.url.split(":")[-1]]
        # A free gRPC port, where the default is the one after HTTP's.
        environment = os.environ | {"SKETSA_GRPC_PORT": "0"}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        said = {}
        for line in self.process.stdout:
            if "is ready" in line:
                break
            said[line.split()[0]] = line.split()[1]
        self.url, self.key = said["HTTP"], self.key or said["Key"]

    def stop(self):
        self.process.terminate()
        self.process.communicate()

    def accepted_jobs(self):
        with sketsa.Client(self.url, self.key) as client:
            return [entry.subject for entry in client.audit() if entry.outcome == "accepted"]


@pytest.fixture(scope="module")
def serve():
    with tempfile.TemporaryDirectory() as data:
        server = Serve(Path(data))
        try:
            server.start()
            yield server
        finally:
            server.stop()


@pytest.fixture
def server(serve, monkeypatch):
    monkeypatch.setenv("SKETSA_API_KEY", serve.key)
    return serve


def test_the_services_give_the_local_results_at_backlog_priority(desk, server):
    desk.scan("a.jpg")
    rows = [
        ("007", "pria berkumis, zorble", "sawo matang", "", 2),
        ("B", "", "dark", "", ""),
        ("C", "black hair", "tan", "a.jpg", ""),
        ("D", "a boy, 8 years old", "", "", ""),
        ("E", "", "", "cases.csv", ""),
    ]
    source = desk.write(rows, header=("case_id", "description", "skin", "sketch", "count"))
    assert desk.run(source) == 1
    local = desk.results(), [desk.result(name)["composites"] for name in desk.folders()]
    shutil.rmtree(desk.out)
    assert desk.run(source, "--server", server.url) == 1
    assert (desk.results(), [desk.result(name)["composites"] for name in desk.folders()]) == local
    with sketsa.Client(server.url) as client:
        assert {client.job(job).priority for job in server.accepted_jobs()} == {"backlog"}


def test_a_wrong_key_cannot_start(desk, server, monkeypatch):
    monkeypatch.setenv("SKETSA_API_KEY", "wrong")
    assert desk.run(desk.many(1), "--server", server.url) == 2
    assert "unauthenticated" in desk.said and not desk.out.exists()


def test_after_kill_9_the_jobs_left_on_the_server_are_collected_and_not_made_again(desk, server):
    earlier = len(server.accepted_jobs())
    process = desk.start(source := desk.many(40), "--server", server.url, "--workers", "8")
    desk.wait_for_cases(process, 2)
    process.kill()
    process.wait()
    assert len(desk.folders()) < 40
    assert desk.run(source, "--server", server.url) == 0
    assert len(server.accepted_jobs()) - earlier == len(desk.folders()) == 40


def test_a_run_outlasts_a_restart_and_stops_for_a_server_that_stays_away(desk, server):
    source = desk.many(40)
    impatient = desk.start(source, "--server", server.url, "--workers", "2", "--wait-for-server", "0")
    desk.wait_for_cases(impatient, 2)
    impatient.send_signal(signal.SIGSTOP)
    stopped_out, desk.out = desk.out, desk.folder / "patient"
    patient = desk.start(source, "--server", server.url, "--workers", "2")
    desk.wait_for_cases(patient, 2)
    patient.send_signal(signal.SIGSTOP)
    assert len(desk.folders()) < 40

    server.stop()
    for process in (impatient, patient):
        process.send_signal(signal.SIGCONT)
    assert "Cannot reach" in impatient.communicate()[0] and impatient.returncode == 3
    server.start()
    assert patient.wait() == 0 and desk.column("status") == ["done"] * 40

    desk.out = stopped_out
    assert set(desk.column("status")) == {"done", "waiting"}
    before = desk.stamps()
    assert desk.run(source, "--server", server.url) == 0
    assert before.items() <= desk.stamps().items() and len(desk.folders()) == 40
    desk.assert_whole()
