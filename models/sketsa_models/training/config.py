"""A training configuration: default.toml, with a file of the user's over it."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError

from sketsa_models.errors import InvalidArgument
from sketsa_models.registry.manifest import check_label
from sketsa_models.training.finisher.config import FinisherConfig
from sketsa_models.training.framer.config import FramerConfig
from sketsa_models.training.section import Section

DEFAULT = Path(__file__).with_name("default.toml")


class Phase(Section):
    """A stretch of training. The learning rate holds, then falls to zero over the last `cooldown` of it."""

    steps: PositiveInt
    learning_rate: PositiveFloat
    cooldown: float = Field(0.5, gt=0, le=1)
    fixed_normalization: bool = False
    drafts_per_batch: NonNegativeInt = 0
    # Pairs that keep the photo's own colors and are drawn by Inverse GCT, as the paper's are.
    faithful_per_batch: NonNegativeInt = 0
    l1: float = 100
    ssim: float = 0
    total_variation: float = 0
    adversarial: float = 0
    feature_matching: float = 0


class SketchToPhoto(Section):
    widths: list[PositiveInt] = Field(min_length=2, max_length=7)
    discriminator_width: PositiveInt
    batch: PositiveInt
    checkpoint_every: PositiveInt
    drafts: PositiveInt
    phases: list[Phase] = Field(min_length=1)


class FaceSpaceConfig(Section):
    people_per_blend: PositiveInt = 4  # with 1, the bank holds single people's faces and hair
    unfit: str = ""
    ears: list[str] = Field(default_factory=list)
    heads: dict[str, str] = Field(default_factory=dict)
    max_heads: PositiveInt = 180
    max_faces: PositiveInt = 240


class Data(Section):
    real_people: bool = True
    held_out: float = Field(default=0.15, gt=0, lt=1)  # the share of people
    notes: str = ""  # for the model card: sources, licences, consent


class FromRelease(Section):
    """What the steps and the learning rates are multiplied by when training goes on from a release."""

    effort: PositiveFloat = 0.25
    learning_rate: PositiveFloat = 0.25


class Config(Section):
    release: str
    seed: int
    sketch_to_photo: SketchToPhoto
    framer: FramerConfig
    finisher: FinisherConfig = FinisherConfig()
    face_space: FaceSpaceConfig = FaceSpaceConfig()
    data: Data = Data()
    from_release: FromRelease = FromRelease()


def load_config(path: Path | None = None) -> Config:
    try:
        default, own = (tomllib.loads(each.read_text(encoding="utf-8-sig")) for each in (DEFAULT, path or DEFAULT))
        config = Config.model_validate(_overlaid(default, own))
    except (OSError, ValueError, ValidationError) as error:
        raise InvalidArgument(f"Cannot use the configuration {path}: {error}") from error
    check_label(config.release)
    return config


def _overlaid(under: Any, over: Any) -> Any:
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {name: _overlaid(under.get(name), value) for name, value in over.items()}
    return over
