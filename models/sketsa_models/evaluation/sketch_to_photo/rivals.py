"""Trains the paper's presets, and our own method, for one equal CPU time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sketsa_models.evaluation.sketch_to_photo.painters import Painter, Run, ours, the_papers
from sketsa_models.training.config import Phase, SketchToPhoto
from sketsa_models.training.faces import Face
from sketsa_models.training.paper_method import PRESETS, train_preset
from sketsa_models.training.sketch_to_photo import Trainer

_TRIAL_STEPS = 10


def rivals(
    run: Run, config: SketchToPhoto, faces: Sequence[Face], portraits: Path, seconds: float, folder: Path
) -> Iterator[Painter]:
    paths, folder = [portraits / f"{face.name}.npy" for face in faces], folder / f"{seconds:g}s"

    def trained(steps: int, name: str) -> Trainer:
        # Like the paper's presets, it learns from Inverse GCT sketches alone.
        phase = Phase.model_validate(
            config.phases[0].model_dump() | {"steps": steps, "faithful_per_batch": config.batch}
        )
        trainer = Trainer(config.model_copy(update={"phases": [phase]}), 0, folder / name)
        trainer.run(paths, [])
        return trainer

    # Our schedule needs its length in advance, so a short trial sets the pace.
    trainer = trained(max(1, int(seconds * _TRIAL_STEPS / trained(_TRIAL_STEPS, "trial").progress.seconds)), "ours")
    cost = f"{trainer.progress.seconds:.0f} s, {trainer.progress.step * config.batch} pictures"
    yield ours("ours, short", cost, run, trainer.generator)
    for number, (name, preset) in enumerate(PRESETS.items()):
        generator, steps = train_preset(preset, paths, seconds, folder / f"preset-{number}.pt")
        yield the_papers(name, f"{seconds:g} s, {steps} pictures", run, generator, faces)
