"""The methods that are compared. Each paints a sketch, and gives the photo before and after its color correction."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch

from sketsa_models.imaging.colors import PALETTE, PAPER_GAMMAS, UNSTATED_EYES, rgb
from sketsa_models.imaging.frame import BACKDROP
from sketsa_models.imaging.shapes import mix
from sketsa_models.networks.paper_unet import PaperUNet
from sketsa_models.networks.slim_unet import SketchToPhoto, SlimUNet
from sketsa_models.training.faces import Face
from sketsa_models.training.paper_method import paint

Run = Callable[[str, Mapping[str, np.ndarray]], dict[str, np.ndarray]]


@dataclass(frozen=True)
class Painter:
    name: str
    training: str
    paint: Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


def on_backdrop(face: Face) -> np.ndarray:
    return mix(float(BACKDROP), face.photo(), face.matte()[..., None]).round().astype(np.uint8)


def ours(name: str, training: str, run: Run, generator: SlimUNet | None = None) -> Painter:
    """The release's network, unless a generator is given. As in `render`, it is told the skin color alone."""

    @torch.no_grad()
    def painted(sketch: np.ndarray, skin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        colors = np.stack([skin, 0 * skin, rgb(PALETTE["eye_color"][UNSTATED_EYES])])
        inputs = _batch(sketch=sketch, colors=colors, stated=np.array([1, 0, 1], np.float32))
        if generator is None:
            photo, mask = run("sketch_to_photo", inputs).values()
        else:
            photo, mask = (t.numpy() for t in SketchToPhoto(generator).eval()(*map(torch.tensor, inputs.values())))
        inputs = _batch(photo=photo[0], skin=mask[0], palette=np.stack([skin, 0 * skin]), color=np.ones((), np.float32))
        return photo[0].transpose(1, 2, 0), run("color_correction", inputs)["corrected"][0].transpose(1, 2, 0)

    return Painter(name, training, painted)


def the_papers(name: str, training: str, run: Run, generator: PaperUNet, guides: Sequence[Face]) -> Painter:
    return Painter(name, training, partial(_as_in_the_paper, run, generator, guides))


def _as_in_the_paper(
    run: Run, generator: PaperUNet, guides: Sequence[Face], sketch: np.ndarray, skin: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Its preset and its guide photo are those nearest to the true skin color."""
    preset = min(PAPER_GAMMAS, key=lambda tone: float(np.linalg.norm(rgb(PALETTE["skin"][tone]) - skin)))
    guide = min(guides, key=lambda face: float(np.linalg.norm(rgb(face.labels["skin_rgb"]) - skin)))
    inputs = _batch(
        photo=on_backdrop(guide).transpose(2, 0, 1),
        palette=np.zeros((2, 3), np.float32),
        transfer=np.array(preset != "pale", np.float32),
        gamma=np.array(PAPER_GAMMAS[preset], np.float32),
    )
    photo = paint(generator, sketch)
    inputs |= {"palette": run("whole_image_correction", inputs)["measured"], "photo": photo[None]}
    return photo.transpose(1, 2, 0), run("whole_image_correction", inputs)["corrected"][0].transpose(1, 2, 0)


def _batch(**arrays: np.ndarray) -> dict[str, np.ndarray]:
    return {name: np.ascontiguousarray(array[None]) for name, array in arrays.items()}
