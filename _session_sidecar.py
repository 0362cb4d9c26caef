"""The entry of every process of ours.

Users' repositories often hold a `store/`, `hints/` or `sidecar/` of their own and set `PYTHONPATH=.`. This module has
a name that none of them takes, and puts our packages first before it imports any.
"""

import gc
import io
import os
import sys


def sidecar() -> None:
    _put_ourselves_first()
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv:
        gc.disable()  # Nearly all that a hook builds is modules, which the collector would keep walking.
        # A hook runs on every tool call, so it goes round the command-line framework and its imports.
        from sidecar.hook.process import main as hook

        hook(sys.argv[2:])
        return
    _print_any_character()
    from sidecar.cli import main

    # On Windows, click would expand the `*`, `~` and `$NAME` in a question or a note.
    main(prog_name="sidecar", windows_expand_args=False)


def replay() -> None:
    _put_ourselves_first()
    _print_any_character()
    from replays.cli import main

    main(prog_name="sidecar-replay")


def _print_any_character() -> None:
    """Writes UTF-8 to pipes and files, which Windows gives a code page. A terminal gets escapes for what it lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.encoding != "utf-8":
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def _put_ourselves_first() -> None:
    if not sys.flags.ignore_environment:
        named = os.environ.get("PYTHONPATH", "")
        foreign = {os.path.abspath(entry) for entry in named.split(os.pathsep)} if named else set()
        sys.path.sort(key=lambda entry: os.path.abspath(entry) in foreign)
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))


if __name__ == "__main__":
    sidecar()
