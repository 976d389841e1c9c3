"""The `leafwave` command. Each subcommand imports its numerics when it runs, so help is quick."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from leafwave import __version__
from leafwave.cli import denoise, estimate, init, methods, score, synth
from leafwave.cli.messages import EXPECTED_ERRORS, complain, describe

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
_COMMANDS = denoise.denoise, score.score, estimate.estimate, synth.synth, methods.methods, init.init
for command in _COMMANDS:
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"leafwave {__version__}")
        raise typer.Exit


@app.callback()
def _leafwave(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Denoise and score images, measure their scaling, and simulate dead leaves."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status: 1 for bad input, 2 for bad usage."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        return app(arguments or ["--help"], prog_name="leafwave", standalone_mode=False) or 0
    except typer.TyperException as error:
        complain(error.format_message())
        return error.exit_code
    except EXPECTED_ERRORS as error:
        complain(describe(error))
        return 1
