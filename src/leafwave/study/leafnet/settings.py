"""The `leafnet:` section of the config. Its defaults are the recipe of the shipped model."""

from pydantic import Field

from leafwave.study.config.schema import Section


class Settings(Section):
    """Settings of the opt-in targets `train_leafnet` and `ablate_leafnet`."""

    seed: int = Field(0, ge=0, description="Seeds the leaves, the first weights and the noise.")
    steps: int = Field(26_000, ge=1, description="Optimiser steps when training from scratch.")
    images: int = Field(1600, ge=1, description="Dead leaves images to crop from, 256x256 each.")
    learning_rate: float = Field(0.007, gt=0, le=1, description="The peak learning rate.")
    noise_sample: str | None = Field(
        None, description="An image of noise alone: fine-tune the shipped model for that noise."
    )
    fine_tune_steps: int = Field(800, ge=1, description="Optimiser steps when fine-tuning.")
    ablation_steps: int = Field(800, ge=1, description="Optimiser steps of each ablation run.")
