"""A client needs its own package and a row in the registry, and nothing else."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from sidecar.clients.table import CLIENTS
from sidecar.server.joining import Joiner
from store.sessions.events import SessionKey
from tests.support.projects import make_project

REPOSITORY = Path(__file__).parents[3]
PACKAGE = "tests.sidecar.clients.made_up"
WITH_THE_ROW = (
    f"import sys; sys.path.insert(0, {str(REPOSITORY)!r}); from sidecar.clients.table import CLIENTS; "
    f"CLIENTS['madeup'] = {PACKAGE!r}; import _session_sidecar; _session_sidecar.sidecar()"
)
SHOP = "--- pricing.py\ndef total(cart):\n    return 1\n--- cart.py\nfrom pricing import total\n\nprint(total([]))\n"


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path, SHOP)


def sidecar(project, *words, feed=""):
    command = [sys.executable, "-c", WITH_THE_ROW, *words]
    return subprocess.run(command, cwd=project.root, input=feed, capture_output=True, text=True)


def send(project, event, **fields):
    """Runs the hook that the client's configuration names for an event, and returns what the model is told."""
    (line,) = (line for line in Path.home().joinpath(".madeuprc").read_text().splitlines() if line.startswith(event))
    payload = {"on": event, "chat": "c1", "dir": project.root, "log": __file__, **fields}
    done = sidecar(project, *line.split()[-2:], feed=json.dumps(payload))
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["tell"] if done.stdout else ""


@pytest.mark.anyio
async def test_a_made_up_client_goes_from_install_to_recovery(project, scratch_home, monkeypatch):
    configuration = scratch_home / ".madeuprc"
    configuration.write_text("theme dark\n")
    assert "Installed for Made-up Agent" in sidecar(project, "install", "madeup").stdout
    assert "nothing changed" in sidecar(project, "install", "madeup").stdout

    send(project, "said", words="Let total take a country. Never rename it.")
    source = Path(project.root, "pricing.py")
    was = source.read_text(encoding="utf-8")
    source.write_text(was.replace("(cart)", "(cart, country)"), encoding="utf-8")
    warning = send(project, "did", tool="change", **{"with": {"file": "pricing.py", "was": was}})
    assert "cart.py:3" in warning

    send(project, "will", id="call-1", tool="sidecar:explore")
    monkeypatch.setitem(CLIENTS, "madeup", PACKAGE)
    joiner = Joiner(project)
    joined = await joiner.join("explore", {"area": "unlike the hook's"}, {"madeUp/call": "call-1"})
    await joiner.close()
    assert (joined.key, joined.client) == (SessionKey("c1"), "madeup")

    recovery = send(project, "shrank")
    assert "Never rename it." in recovery and "pricing.py" in recovery and "cart.py:3" in recovery
    doctor = sidecar(project, "doctor")
    assert re.search(r"ok +Made-up Agent +4 hooks and the server", doctor.stdout) and doctor.returncode == 0
    assert "madeup" in sidecar(project, "sessions").stdout
    assert "is yours" in sidecar(project, "memory", "export", "-o", "madeup.md").stderr

    assert "Removed from Made-up Agent" in sidecar(project, "uninstall", "madeup").stdout
    assert configuration.read_text() == "theme dark\n"


def test_no_client_is_named_in_code_outside_its_package():
    """The demo plays the part of one client, so it may name that one."""
    quoted = re.compile(rf"""["']({"|".join(CLIENTS)})["']|\b({"|".join(CLIENTS).upper()})_[A-Z]""")
    sources = [path for package in ("sidecar", "hints", "store") for path in (REPOSITORY / package).rglob("*.py")]
    outside = [path for path in sources if not {"clients", "demo"} & set(path.relative_to(REPOSITORY).parts[:-1])]
    assert [path.name for path in outside if quoted.search(path.read_text("utf-8"))] == []
