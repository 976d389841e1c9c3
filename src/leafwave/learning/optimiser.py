"""Muon for convolutions: a step along the momentum with its singular values set near 1.

`torch.optim.Muon` takes only matrices and iterates in bfloat16, which most CPUs lack.
"""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

# Five rounds of s -> a s + b s^3 + c s^5 bring singular values in (0.002, 1] near 1.
_ROUNDS = 5
_A, _B, _C = 3.4445, -4.775, 2.0315


class Muon(torch.optim.Optimizer):
    """Each kernel is a matrix with one row an output channel. Those of one shape move together."""

    def __init__(
        self, kernels: Iterable[Tensor], lr: Tensor, momentum: float, weight_decay: float
    ) -> None:
        by_shape = defaultdict(list)
        for kernel in kernels:
            by_shape[kernel.shape].append(kernel)
        groups = [{"params": alike} for alike in by_shape.values()]
        super().__init__(groups, {"lr": lr, "momentum": momentum, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            kernels = group["params"]
            gradients = torch.stack([kernel.grad for kernel in kernels])
            if not (state := self.state[kernels[0]]):
                state["average"] = torch.zeros_like(gradients)
            average = state["average"].lerp_(gradients, 1 - group["momentum"])
            ahead = gradients.lerp(average, group["momentum"])
            moves = orthogonalised(ahead.flatten(2)).reshape(ahead.shape)
            moves = group["lr"] * (moves + group["weight_decay"] * torch.stack(kernels))
            for kernel, move in zip(kernels, moves, strict=True):
                kernel.sub_(move)


def orthogonalised(matrices: Tensor) -> Tensor:
    """About U V' for each U S V'. The rounds act on the small Gram matrices alone."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalised(matrices.mT).mT
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    gram = matrices @ matrices.mT
    product = factor = _factor(gram)
    for _ in range(_ROUNDS - 1):
        gram = factor @ gram @ factor
        factor = _factor(gram)
        product = factor @ product
    return product @ matrices


def _factor(gram: Tensor) -> Tensor:
    """a + b G + c G^2, by which one round multiplies the matrix."""
    factor = torch.baddbmm(gram, gram, gram, beta=_B, alpha=_C)
    factor.diagonal(dim1=1, dim2=2).add_(_A)
    return factor
