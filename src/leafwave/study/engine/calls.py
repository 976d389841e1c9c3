"""How a rule names the function that does its work."""

from collections.abc import Callable
from typing import Any, TypedDict

from leafwave.study.engine.staleness import code_hash


class Call(TypedDict):
    function: str
    code: str
    arguments: dict[str, object]


def call(function: str, **arguments: object) -> Callable[[Any], Call]:
    """A rule's one param: a function of `leafwave.study`, the hash of its code, and its settings.

    A callable setting is given the wildcards. Snakemake compares params as a set of nameless
    values, so as separate params two settings could swap their values unnoticed.
    """

    def for_job(wildcards: Any) -> Call:
        values = {name: v(wildcards) if callable(v) else v for name, v in arguments.items()}
        code = code_hash(f"study.{function.rpartition('.')[0]}")
        return Call(function=function, code=code, arguments=values)

    return for_job
