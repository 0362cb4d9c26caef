"""Runs pytest and saves which functions were entered, as `python pytest_tracer.py OUTPUT ARGUMENT...`.

The measured project's own interpreter runs this file, so it imports nothing of ours.
"""

import json
import os
import sys
import threading
from inspect import CO_NEWLOCALS
from types import CodeType, FrameType


def main(output: str, *arguments: str) -> None:
    sys.path[0] = os.getcwd()  # As under `python -m pytest`.
    import pytest

    entered: dict[int, CodeType] = {}

    def note(frame: FrameType, _event: str, _argument: object) -> None:
        entered[id(frame.f_code)] = frame.f_code

    class Tracing:
        def pytest_load_initial_conftests(self) -> None:
            threading.settrace(note)
            sys.settrace(note)

    pytest.main(list(arguments), plugins=[Tracing()])
    sys.settrace(None)
    lines: dict[str, list[int]] = {}
    for code in list(entered.values()):
        if code.co_flags & CO_NEWLOCALS and not code.co_name.startswith("<"):
            lines.setdefault(code.co_filename, []).append(code.co_firstlineno)
    with open(output, "w", encoding="utf-8") as file:
        json.dump(lines, file)


if __name__ == "__main__":
    main(*sys.argv[1:])
