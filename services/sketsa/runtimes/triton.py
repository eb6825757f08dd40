"""Runs a release's graphs in a Triton server, over gRPC."""

from collections.abc import Mapping

import grpc
import numpy as np
from tritonclient.grpc import InferenceServerClient, InferInput
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

from sketsa.runtimes.runtime import Arrays, RuntimeUnreachable
from sketsa.runtimes.triton_repository import model_name
from sketsa_models.registry.release import Release

_TIMEOUT_SECONDS = 30
_CHANNEL = [
    ("grpc.max_send_message_length", -1),
    ("grpc.max_receive_message_length", -1),
    # gRPC's own pause between attempts grows to two minutes.
    ("grpc.max_reconnect_backoff_ms", 1000),
]
_CUT_OFF = {str(grpc.StatusCode[name]) for name in ("UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED")}


class TritonRuntime:
    max_batch = 16

    def __init__(self, release: Release, url: str) -> None:
        self.release = release
        self._url = url
        self._client = InferenceServerClient(url, channel_args=_CHANNEL)

    def run(self, model: str, inputs: Mapping[str, np.ndarray]) -> Arrays:
        name = model_name(self.release, model)
        tensors = [
            InferInput(key, list(array.shape), np_to_triton_dtype(array.dtype)).set_data_from_numpy(array)
            for key, array in inputs.items()
        ]
        try:
            reply = self._client.infer(name, tensors, client_timeout=_TIMEOUT_SECONDS)
        except InferenceServerException as error:
            if self._load_if_absent(name):
                return self.run(model, inputs)
            if error.status() in _CUT_OFF:
                raise RuntimeUnreachable(f"Triton at {self._url} did not answer.") from error
            raise
        return {output.name: reply.as_numpy(output.name) for output in reply.get_response().outputs}

    def _load_if_absent(self, name: str) -> bool:
        """A Triton under explicit model control starts, and restarts, with nothing loaded."""
        try:
            if self._client.is_model_ready(name, client_timeout=_TIMEOUT_SECONDS):
                return False
            self._client.load_model(name, client_timeout=_TIMEOUT_SECONDS)
        except InferenceServerException as error:
            raise RuntimeUnreachable(f"Triton at {self._url} is away, or cannot load {name}.") from error
        return True
