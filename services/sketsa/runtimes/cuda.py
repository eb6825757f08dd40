"""Runs a release's graphs on an NVIDIA GPU, or refuses to start."""

import onnxruntime

from sketsa.runtimes.onnx_runtime import OnnxRuntime
from sketsa_models.errors import RuntimeMissing
from sketsa_models.registry.release import Release

_PROVIDER = "CUDAExecutionProvider"
# TF32 would move pixels away from the CPU's, and an exhaustive search would stall every new batch size.
_PROVIDER_OPTIONS = {"use_tf32": "0", "cudnn_conv_algo_search": "HEURISTIC"}


def need_cuda() -> None:
    if _PROVIDER not in onnxruntime.get_available_providers():
        raise RuntimeMissing(
            "SKETSA_RUNTIME is cuda, but this ONNX Runtime is built without CUDA. "
            "Uninstall onnxruntime, then install onnxruntime-gpu."
        )


class CudaRuntime(OnnxRuntime):
    max_batch = 16

    def __init__(self, release: Release, threads: int = 0) -> None:
        # Finds the CUDA and cuDNN libraries that pip installed.
        onnxruntime.preload_dlls()
        super().__init__(release, threads)

    def _open(self, graph: bytes) -> onnxruntime.InferenceSession:
        try:
            session = onnxruntime.InferenceSession(
                graph, self._options, [(_PROVIDER, _PROVIDER_OPTIONS)], enable_fallback=0
            )
        except RuntimeError as error:
            raise RuntimeMissing(f"SKETSA_RUNTIME is cuda, but CUDA did not start: {error!s:.300}") from error
        # When a CUDA library is missing, ONNX Runtime only warns, and uses the CPU.
        if _PROVIDER not in session.get_providers():
            raise RuntimeMissing("SKETSA_RUNTIME is cuda, but CUDA did not start. Check the driver, CUDA and cuDNN.")
        return session
