"""Running the `sidecar` command in this process."""

from click.testing import CliRunner

from sidecar.cli import main


def sidecar(*arguments):
    """Click's result: `.output` and `.exit_code`."""
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
