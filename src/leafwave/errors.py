"""The one error that means "the input is wrong", as opposed to "leafwave is wrong"."""

import difflib
import math
from collections.abc import Iterable
from numbers import Real


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and, where it can, the fix.

    Examples
    --------
    >>> import leafwave
    >>> leafwave.denoise([[1, 2]], "sofft")
    Traceback (most recent call last):
    leafwave.errors.InputError: unknown method 'sofft'; did you mean 'soft'?
    """


def unknown(what: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among `choices`, with the nearest one as a hint."""
    choices = list(choices)
    nearest = difflib.get_close_matches(str(name).lower(), choices, n=1)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(choices)}"
    return InputError(f"unknown {what} {name!r}; {hint}")


def checked_number(name: str, value: object, *, positive: bool = False) -> float:
    """`value` as a float, if it is finite and not negative (nor zero, if `positive`)."""
    if isinstance(value, Real) and math.isfinite(value):
        number = float(value)
        if number > 0 or (number == 0 and not positive):
            return number
    raise InputError(f"{name} must be a number {'above' if positive else 'from'} 0, not {value!r}")
