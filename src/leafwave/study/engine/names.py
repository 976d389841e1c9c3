"""How names and numbers are spelled in paths."""

import hashlib
import re


def path_key(name: str) -> str:
    """A folder name that is safe for Snakemake and the shell. Ordinary names stay as they are."""
    safe = re.sub(r"[^A-Za-z0-9._-]|^[.-]", "_", name)[:80]
    return safe if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def number_label(value: float) -> str:
    """10 and 10.0 are both "10"."""
    return repr(float(value)).removesuffix(".0")
