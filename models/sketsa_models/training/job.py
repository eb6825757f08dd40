"""The training job: from two folders of faces to a release. Run again, it goes on where it stopped."""

import hashlib
import json
import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

from sketsa_models.errors import TrainingFailed
from sketsa_models.registry.manifest import write_manifest
from sketsa_models.training.bank.build import build_bank
from sketsa_models.training.bank.sources import Source
from sketsa_models.training.config import Config
from sketsa_models.training.drafts import write_drafts
from sketsa_models.training.faces import Face, load_faces
from sketsa_models.training.finisher.train import train_finisher
from sketsa_models.training.framer.export import export_framer
from sketsa_models.training.framer.train import train_framer
from sketsa_models.training.package import write_graphs
from sketsa_models.training.patch_features import PatchFeatures
from sketsa_models.training.portraits import make_portrait, usefulness
from sketsa_models.training.regions import read_regions, write_regions
from sketsa_models.training.sketch_to_photo import Trainer

log = logging.getLogger(__name__)


def run_job(config: Config, faces_folder: Path, averages_folder: Path, run: Path) -> Path:
    """Only faces whose `split` is `train` are read. Returns the release's folder."""
    faces, averages = load_faces(faces_folder, "train"), load_faces(averages_folder)
    _claim(run, fingerprint := _fingerprint([*faces, *averages]))
    turns = _prepare(faces, run)
    sources = [Source(face, run / "portraits" / f"{face.name}.npy") for face in faces]

    log.info("building the face space")
    bank = build_bank(config.face_space, sources, averages)
    bank.face_space.finisher = train_finisher(config.finisher, config.seed, run, bank.face_space, bank.catalog, faces)
    drafts = write_drafts(bank, config.sketch_to_photo.drafts, config.seed, run / "drafts")
    trainer = Trainer(config.sketch_to_photo, config.seed, run / "sketch_to_photo")
    generator = trainer.run([s.portrait_path for s in sources for _ in range(turns[s.face.name])], drafts)
    framer = train_framer(config.framer, faces, run / "portraits", config.seed, run / "framer")

    log.info("exporting")
    partial, release = run / "release.part", run / "release"
    shutil.rmtree(partial, ignore_errors=True)
    write_graphs(partial, bank.face_space, bank.catalog, generator)
    export_framer(framer, partial / "framer.onnx")
    provenance = {
        "data_sha256": fingerprint,
        "faces": len(faces),
        "averages": len(averages),
        "sketch_to_photo_cpu_seconds": round(trainer.seconds),
        "config": config.model_dump(),
    }
    write_manifest(partial, config.release, provenance)
    shutil.rmtree(release, ignore_errors=True)
    return partial.rename(release)


def _fingerprint(faces: Sequence[Face]) -> str:
    digest = hashlib.sha256()
    for face in faces:
        digest.update(json.dumps(face.labels).encode() + face.landmarks.tobytes() + face.photo().tobytes())
    return digest.hexdigest()


def _claim(run: Path, fingerprint: str) -> None:
    """Checkpoints made from other photos would carry those photos into this release."""
    record = run / "data.sha256"
    if record.exists() and record.read_text() != fingerprint:
        raise TrainingFailed(f"{run} holds a run on other faces. Choose another folder.")
    run.mkdir(parents=True, exist_ok=True)
    record.write_text(fingerprint)


def _prepare(faces: Sequence[Face], run: Path) -> dict[str, int]:
    """Writes each face's portrait, and returns how often each is drawn in training."""
    record = run / "turns.json"
    if not record.exists():
        log.info("telling skin, hair and clothes apart in %d photos", len(faces))
        write_regions(faces, PatchFeatures(run / "features"), run / "regions")
        (run / "portraits").mkdir(exist_ok=True)
        turns = {}
        for face in faces:
            portrait = make_portrait(face, read_regions(face, run / "regions"))
            portrait.save(run / "portraits" / f"{face.name}.npy")
            turns[face.name] = usefulness(face, portrait)
        record.write_text(json.dumps(turns))
    return json.loads(record.read_text())
