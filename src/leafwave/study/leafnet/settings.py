"""The `leafnet:` section of the config."""

from typing import Literal, Self

from pydantic import Field, model_validator

from leafwave.study.config.schema import Section
from leafwave.study.leafnet.schedules import FINE_TUNING, ROUNDS, Schedule


class Settings(Section):
    """Settings of the opt-in targets `train_leafnet` and `ablate_leafnet`."""

    network: Literal["grey", "colour", "grey-blind", "colour-blind"] = Field(
        "grey", description="Which of the four networks to train."
    )
    seed: int = Field(0, ge=0, description="Seeds the leaves, the first weights and the noise.")
    steps: int | None = Field(None, ge=1, description="Optimiser steps.")
    images: int | None = Field(
        None, ge=1, description="Dead leaves images to crop from, 256x256 each."
    )
    learning_rate: float | None = Field(None, gt=0, le=1, description="The peak learning rate.")
    noise_sample: str | None = Field(
        None, description="An image of noise alone: fine-tune the grey network for that noise."
    )
    fine_tune_steps: int = Field(
        FINE_TUNING.steps, ge=1, description="Optimiser steps when fine-tuning."
    )
    ablation_steps: int = Field(800, ge=1, description="Optimiser steps of each ablation run.")

    @model_validator(mode="after")
    def _only_grey_is_fine_tuned(self) -> Self:
        if self.noise_sample and self.network != "grey":
            raise ValueError(f"noise_sample fine-tunes the grey network, not {self.network}")
        return self

    @property
    def rounds(self) -> list[Schedule]:
        """The network's own or, if the config changes anything, its first with those changes."""
        given = self.model_dump(include={"steps", "images", "learning_rate"}, exclude_none=True)
        if self.noise_sample:
            schedule = FINE_TUNING._replace(**given | {"steps": self.fine_tune_steps})
        elif given:
            schedule = ROUNDS[self.network][0]._replace(**given)
        else:
            return ROUNDS[self.network]
        # A short run would not get through more images than this.
        most_images = schedule.steps * schedule.batch_size // 32 + 1
        return [schedule._replace(images=min(schedule.images, most_images))]
