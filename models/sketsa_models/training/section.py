"""The base of every table in a training configuration."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A misspelled setting is an error, not a default."""

    model_config = ConfigDict(extra="forbid", frozen=True)
