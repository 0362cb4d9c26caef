"""The entry of every process of ours.

Users' repositories often hold a `store/`, `hints/` or `sidecar/` of their own and set `PYTHONPATH=.`. This module has
a name that none of them takes, and puts our packages first before it imports any.
"""

import gc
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
    from sidecar.cli import main

    main(prog_name="sidecar")


def replay() -> None:
    _put_ourselves_first()
    from replays.cli import main

    main(prog_name="sidecar-replay")


def _put_ourselves_first() -> None:
    if not sys.flags.ignore_environment:
        named = os.environ.get("PYTHONPATH", "")
        foreign = {os.path.abspath(entry) for entry in named.split(os.pathsep)} if named else set()
        sys.path.sort(key=lambda entry: os.path.abspath(entry) in foreign)
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))


if __name__ == "__main__":
    sidecar()
