"""Muon for convolutions: momentum, orthogonalized. torch's own takes only matrices, in bfloat16, slow on most CPUs."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


class ConvMuon(torch.optim.Optimizer):
    def __init__(self, kernels: Iterable[Tensor], lr: float, momentum: float = 0.9, decay: float = 0.03) -> None:
        super().__init__(kernels, {"lr": lr, "momentum": momentum, "decay": decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for kernel in group["params"]:
                velocity = self.state[kernel].setdefault("velocity", torch.zeros_like(kernel))
                velocity.lerp_(kernel.grad, 1 - group["momentum"])
                update = _orthogonalized(kernel.grad.lerp(velocity, group["momentum"]).flatten(1))
                kernel.mul_(1 - group["lr"] * group["decay"]).sub_(update.view(kernel.shape), alpha=group["lr"])


def _orthogonalized(matrix: Tensor) -> Tensor:
    """Newton-Schulz iteration, with the coefficients that Muon's authors give."""
    x = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (-4.775 * gram + 2.0315 * gram @ gram) @ x
    return x
