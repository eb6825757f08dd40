"""The generated repository, on a real Triton server."""

import pytest

import sketsa
from harness.backends import TritonServer
from harness.programs import ROOT, eventually, sketsa_command
from harness.queues import faces, same_pictures, workers
from sketsa import orders
from sketsa.runtimes.runtime import RuntimeUnreachable
from sketsa.runtimes.triton import TritonRuntime
from sketsa_models.registry.manifest import File
from sketsa_models.registry.release import Release

PHOTO = ROOT / "tests/fixtures/faces/0032.jpg"
# Triton runs batches, on an ONNX Runtime of its own version, which may round differently.
TOLERANCE = 2


@pytest.fixture(scope="module")
def triton(tmp_path_factory):
    repository = tmp_path_factory.mktemp("repository")
    assert sketsa_command("triton-repository", repository).returncode == 0
    with TritonServer(repository) as server:
        yield server


def test_workers_draw_the_same_through_triton_and_outlast_its_restart(triton, make_queues):
    queues, chain = make_queues(runtime="triton", triton_url=triton.url), sketsa.Chain()
    grid, render = faces(18), orders.render_order(chain.release, sketsa.pencil(PHOTO), "tan").work

    def drawn_alike(job, work):
        eventually(lambda: queues.fetch(job).state.finished_ms)
        return same_pictures(queues.fetch(job).work, chain.run(work), TOLERANCE)

    with workers(queues.settings) as started:
        assert drawn_alike(queues.submit(grid), grid) and drawn_alike(queues.submit(render), render)
        triton.stop()
        job = queues.submit(grid[:2])
        eventually(lambda: not started[0].ready)
        assert not queues.fetch(job).state.finished_ms and started[0].alive
        triton.start()
        assert drawn_alike(job, grid[:2])


def test_triton_never_answers_for_a_graph_with_another_checksum(triton):
    other = Release()
    other.manifest.files["color_correction.onnx"] = File.of(b"other weights")
    with pytest.raises(RuntimeUnreachable, match="cannot load"):
        TritonRuntime(other, triton.url).run("color_correction", {})
