"""The framer's section of a training configuration."""

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt


class Course(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    steps: PositiveInt
    batch: PositiveInt
    learning_rate: PositiveFloat


class FramerConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    renderings: PositiveInt  # of each face; each takes about 110 kB of memory
    decoy_sheets: PositiveInt  # searched for things that the finder takes for faces
    checkpoint_every: PositiveInt
    finder: Course
    inspector: Course
    masker: Course
