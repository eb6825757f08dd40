"""Fits a configuration to one run: shorter or longer, and gentler when it goes on from a release."""

import math

from sketsa_models.registry.release import Release
from sketsa_models.training.config import Config
from sketsa_models.training.released import widths_of

_FRAMER_COURSES = ("finder", "inspector", "masker")
_FEWEST_EXAMPLES = 64


def with_effort(config: Config, effort: float) -> Config:
    """Multiplies every count of steps. Examples that are made ahead of time shrink too, but never grow."""
    settings = config.model_dump()
    photo, finisher, framer = settings["sketch_to_photo"], settings["finisher"], settings["framer"]
    for course in (*photo["phases"], *(framer[name] for name in _FRAMER_COURSES)):
        course["steps"] = math.ceil(effort * course["steps"])
    for name in ("restoration_steps", "adversarial_steps"):
        finisher[name] = math.ceil(effort * finisher[name])
    for section, name in ((photo, "drafts"), (finisher, "pairs"), (framer, "decoy_sheets")):
        section[name] = min(section[name], max(_FEWEST_EXAMPLES, math.ceil(effort * section[name])))
    framer["renderings"] = min(framer["renderings"], max(2, math.ceil(effort * framer["renderings"])))
    return Config.model_validate(settings)


def going_on_from(config: Config, release: Release) -> Config:
    """The networks keep the release's sizes. The photo network has been through all phases but the last."""
    settings = with_effort(config, config.from_release.effort).model_dump()
    photo, finisher = settings["sketch_to_photo"], settings["finisher"]
    photo["widths"], finisher["widths"] = widths_of(release, "sketch_to_photo"), widths_of(release, "finisher")
    photo["phases"] = photo["phases"][-1:]
    for course in (*photo["phases"], finisher, *(settings["framer"][name] for name in _FRAMER_COURSES)):
        course["learning_rate"] *= config.from_release.learning_rate
    return Config.model_validate(settings)
