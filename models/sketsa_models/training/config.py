"""A training configuration, read from TOML."""

import tomllib
from pathlib import Path

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError

from sketsa_models.errors import InvalidArgument
from sketsa_models.training.finisher.config import FinisherConfig
from sketsa_models.training.framer.config import FramerConfig
from sketsa_models.training.section import Section


class Phase(Section):
    """A stretch of training. The learning rate holds, then falls to zero over the last `cooldown` of it."""

    steps: PositiveInt
    learning_rate: PositiveFloat
    cooldown: float = Field(0.5, gt=0, le=1)
    fixed_normalization: bool = False
    drafts_per_batch: NonNegativeInt = 0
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
    unfit: str = ""
    ears: list[str] = Field(default_factory=list)
    heads: dict[str, str] = Field(default_factory=dict)
    max_heads: PositiveInt = 180
    max_faces: PositiveInt = 240


class Config(Section):
    release: str
    seed: int
    sketch_to_photo: SketchToPhoto
    framer: FramerConfig
    finisher: FinisherConfig = FinisherConfig()
    face_space: FaceSpaceConfig = FaceSpaceConfig()


def load_config(path: Path) -> Config:
    try:
        return Config.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError, ValidationError) as error:
        raise InvalidArgument(f"Cannot use the configuration {path}: {error}") from error
