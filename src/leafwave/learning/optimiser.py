"""Muon for convolutions: a step along the momentum with its singular values set near 1.

`torch.optim.Muon` takes only matrices and iterates in bfloat16, which most CPUs lack.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

# Five rounds of s -> a s + b s^3 + c s^5 bring singular values in (0.002, 1] near 1.
_ROUNDS = 5
_A, _B, _C = 3.4445, -4.775, 2.0315


class Muon(torch.optim.Optimizer):
    """Each kernel is treated as a matrix with one row an output channel."""

    def __init__(
        self, kernels: Iterable[Tensor], lr: float, momentum: float, weight_decay: float
    ) -> None:
        super().__init__(kernels, {"lr": lr, "momentum": momentum, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for kernel in group["params"]:
                if not (state := self.state[kernel]):
                    state["average"] = torch.zeros_like(kernel)
                average = state["average"].lerp_(kernel.grad, 1 - group["momentum"])
                # Channels last, as the kernels are stored, so that flattening copies nothing.
                ahead = kernel.grad.lerp(average, group["momentum"]).permute(0, 2, 3, 1)
                direction = orthogonalised(ahead.flatten(1)).reshape(ahead.shape)
                kernel.mul_(1 - group["lr"] * group["weight_decay"])
                kernel.sub_(direction.permute(0, 3, 1, 2), alpha=group["lr"])


def orthogonalised(matrix: Tensor) -> Tensor:
    """About U V' for matrix = U S V'. The rounds act on the small Gram matrix alone."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    gram = matrix @ matrix.T
    product = factor = _factor(gram)
    for _ in range(_ROUNDS - 1):
        gram = factor @ gram @ factor
        factor = _factor(gram)
        product = factor @ product
    return product @ matrix


def _factor(gram: Tensor) -> Tensor:
    """a + b G + c G^2, by which one round multiplies the matrix."""
    factor = torch.addmm(gram, gram, gram, beta=_B, alpha=_C)
    factor.diagonal().add_(_A)
    return factor
