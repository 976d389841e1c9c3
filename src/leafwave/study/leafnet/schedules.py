"""The recipe of each shipped network, and what following it takes."""

from typing import NamedTuple


class Schedule(NamedTuple):
    """How long and how fast a network learns. Each step sees `batch_size` square crops."""

    steps: int
    images: int
    learning_rate: float
    batch_size: int
    crop_side: int = 128

    @property
    def cpu_seconds(self) -> float:
        """With bfloat16 arithmetic."""
        return 1.4e-6 * self.steps * self.batch_size * self.crop_side**2 + 0.08 * self.images

    @property
    def megabytes(self) -> float:
        """Two copies of the images, and the examples and features of a step."""
        return 1000 + 0.8 * self.images + 6e-3 * self.batch_size * self.crop_side**2


# Each round starts from the one before, on new leaves. A network's rounds fit in three hours on two
# cores. The weights' recipe.json says how many steps were run.
ROUNDS = {
    "grey": [Schedule(30_000, 2000, 0.0012, 6), Schedule(32_000, 4000, 0.0014, 12)],
    "colour": [Schedule(6000, 4000, 0.005, 48)],
    "grey-blind": [Schedule(8000, 4000, 0.006, 32)],
    "colour-blind": [Schedule(5000, 4000, 0.005, 48)],
}
FINE_TUNING = Schedule(800, 200, 0.004, 8, crop_side=80)
