"""On Windows, a question about a pipe waits for any read of it. NumPy asks one about standard input as it loads."""

import subprocess
import sys
from pathlib import Path

REPORTS_ITS_INPUT = """
import os, stat
from store.code.live import background
from store.errors import SidecarError

def report(project):
    raise SidecarError("a pipe" if stat.S_ISFIFO(os.fstat(0).st_mode) else "no pipe")

background.Indexer = report
background.main("", "", "")
"""


def test_the_background_indexer_does_not_wait_for_its_parent_on_standard_input():
    command, pipes = [sys.executable, "-c", REPORTS_ITS_INPUT], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes) as child:
        assert child.stdout.read() == b"no pipe"
