"""How methods are named to a reader."""

from leafwave.denoisers.catalog import CATALOG


def method_label(name: str) -> str:
    return CATALOG[name].label if name in CATALOG else name
