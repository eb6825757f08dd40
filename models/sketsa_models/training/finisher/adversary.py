"""DF-GAN's losses: a hinge over real, generated and mismatched pairs, and the matching-aware gradient penalty."""

import torch
import torch.nn.functional as F
from torch import Tensor

from sketsa_models.networks.df_gan import Discriminator

PAPER_BETAS = (0.0, 0.9)
PAPER_GENERATOR_RATE, PAPER_DISCRIMINATOR_RATE = 1e-4, 4e-4
_PENALTY_WEIGHT, _PENALTY_POWER = 2, 6


def discriminator_terms(
    discriminator: Discriminator, real_N1HW: Tensor, generated_N1HW: Tensor, condition_NK: Tensor
) -> dict[str, Tensor]:
    """Their sum is the discriminator's loss. A mismatched pair is a real picture with its neighbor's condition."""
    real, condition = real_N1HW.detach().requires_grad_(), condition_NK.detach().requires_grad_()
    features = discriminator.body(real)
    matching = discriminator.score(features, condition)
    slopes = torch.autograd.grad(matching.sum(), (real, condition), create_graph=True)
    squared_slope = torch.cat([slope.flatten(1) for slope in slopes], dim=1).square().sum(dim=1)
    return {
        "real": F.relu(1 - matching).mean(),
        "generated": F.relu(1 + discriminator(generated_N1HW.detach(), condition_NK)).mean() / 2,
        "mismatched": F.relu(1 + discriminator.score(features, condition_NK.roll(1, 0))).mean() / 2,
        "penalty": _PENALTY_WEIGHT * squared_slope.pow(_PENALTY_POWER // 2).mean(),
    }


def generator_term(discriminator: Discriminator, generated_N1HW: Tensor, condition_NK: Tensor) -> Tensor:
    return -discriminator(generated_N1HW, condition_NK).mean()
