"""A process that is started again when it dies, and does not outlive its parent."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

_PR_SET_PDEATHSIG = 1
_STOP_SECONDS = 25


class Child:
    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str] | None = None,
        inherit: Sequence[int] = (),
        nicer: int = 0,
    ) -> None:
        self._command, self._environment, self._inherit = command, environment, inherit
        self._nicer = nicer
        self.start()

    def start(self) -> None:
        # In a process group of its own it does not get Ctrl-C, so the parent can stop its children in order.
        self.process = subprocess.Popen(
            self._command,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            pass_fds=self._inherit,
            process_group=0,
            preexec_fn=self._prepare,
        )

    def _prepare(self) -> None:
        os.nice(self._nicer)
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)

    @property
    def dead(self) -> bool:
        return self.process.poll() is not None


def stop_together(children: Sequence[Child]) -> None:
    for child in children:
        child.process.terminate()
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(_STOP_SECONDS)
        child.process.kill()
        child.process.wait()
