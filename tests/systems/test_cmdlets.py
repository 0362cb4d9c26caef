"""On Windows, agents read and move files with PowerShell's cmdlets."""

import pytest

from sidecar.capture.activity import Locator
from sidecar.capture.shell.reading import command_activity
from store.sessions.events import Edited, Ran, Read

CASES = {
    r"Get-Content .\src\a.py": [Read("src/a.py")],
    "get-content -Raw -LiteralPath 'my (old).py' -Encoding UTF8": [Read("my (old).py")],
    "Get-Content src/a.py, b.py": [Read("src/a.py"), Read("b.py")],
    "Set-Location src; Get-Content a.py -TotalCount 20": [Read("src/a.py", (1, 20))],
    "Get-Content -Path b.py | Select-Object -Skip 10 -First 5": [Read("b.py", (11, 15))],
    "Get-Content b.py | Select-Object -Skip 40 | Select-Object -First 2": [Read("b.py", (41, 42))],
    r"Move-Item -Destination src\c.py b.py -Force": [Edited("b.py", "removed"), Edited("src/c.py", "added")],
    "Copy-Item b.py src": [Edited("src/b.py", "added")],
    "Remove-Item -Recurse src, b.py -ErrorAction SilentlyContinue": [Edited("b.py", "removed")],
    "(Get-Content b.py)[3..5]": [],
    "(Get-Content b.py).Count": [],
    "$lines = Get-Content b.py": [],
    "Get-Content b.py | Measure-Object -Line": [],
    "Get-Content b.py | Select-Object Length": [],
    "Get-Content b.py | Select-Object -Index 3": [],
    "Get-Content b.py -TotalCount $n": [],
    "Get-Content b.py -TotalCount 0": [],
    "Remove-Item b.py -WhatIf": [],
    "Move-Item b.py": [],
}


@pytest.mark.parametrize("command", CASES)
def test_a_cmdlet_names_the_files_that_it_surely_shows_or_changes(command, tmp_path):
    (tmp_path / "src").mkdir()
    for name in ("src/a.py", "b.py", "my (old).py"):
        (tmp_path / name).write_text("pass\n" * 50)
    locator = Locator(str(tmp_path), str(tmp_path))
    events = command_activity(command, "pass", 0, locator).events
    assert [event for event in events if not isinstance(event, Ran)] == CASES[command]
