"""What the command prints: plain lines, whatever a file is called."""

import sys

from leafwave.errors import InputError

# Failures of the input or the machine. Anything else is a bug.
EXPECTED_ERRORS = (InputError, OSError, MemoryError)


def say(line: str) -> None:
    # Redirected output can have an encoding that lacks a file name's letters.
    encoding = sys.stdout.encoding or "utf-8"
    print(printable(line).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def note(line: str) -> None:
    print(printable(f"note: {line}"), file=sys.stderr)


def complain(line: str) -> None:
    print(printable(f"error: {line}"), file=sys.stderr)


def describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "not enough memory"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error) if isinstance(error, EXPECTED_ERRORS) else f"unexpected {error!r}"


def printable(text: str) -> str:
    """With line breaks, terminal codes and undecodable bytes in file names spelled out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
