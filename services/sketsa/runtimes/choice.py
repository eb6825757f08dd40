"""The runtime that the settings ask for."""

from importlib.util import find_spec

from sketsa.runtimes.cuda import CudaRuntime
from sketsa.runtimes.onnx_runtime import OnnxRuntime
from sketsa.runtimes.runtime import Runtime
from sketsa.settings import Settings
from sketsa_models.errors import RuntimeMissing
from sketsa_models.registry.release import Release


def open_runtime(release: Release, settings: Settings) -> Runtime:
    if settings.runtime != "triton":
        return (CudaRuntime if settings.runtime == "cuda" else OnnxRuntime)(release, settings.threads)
    need_triton_client()
    from sketsa.runtimes.triton import TritonRuntime

    return TritonRuntime(release, settings.triton_url)


def need_triton_client() -> None:
    if find_spec("tritonclient") is None:
        raise RuntimeMissing('Triton needs the triton extra: pip install ".[triton]".')
