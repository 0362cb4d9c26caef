import os
import re
import stat
import subprocess
import sys

import pytest

from sidecar.capture.shell.reading import _checksum
from store.redaction import MASK, redact, redact_command
from store.redaction.tags import KEY_FILE
from store.sessions.commands.invocation import identity
from store.sessions.events import Prompted, Ran
from store.sessions.storage.entries import redacted

ONE, OTHER = (f"deploy --password {word}" for word in ("hunter" + "2", "sword" + "fish"))
SCRIPT = f"from store.redaction import redact_command; print(redact_command({ONE!r}))"


@pytest.fixture
def key_file(scratch_home):
    return scratch_home / "state" / KEY_FILE


def test_commands_that_differ_only_in_a_secret_stay_different_in_the_journal():
    one, again, other = (redacted(Ran(command, True, 1, "")).command for command in (ONE, ONE, OTHER))
    assert re.fullmatch(r"deploy --password \[redacted\]~[0-9a-f]{6}", one)
    assert identity(one) == identity(again) != identity(other)


def test_the_checksum_of_a_here_document_cannot_confirm_a_guess_at_its_secret(tmp_path, monkeypatch):
    here = _checksum(ONE)
    assert here == _checksum(ONE) != _checksum(OTHER)
    monkeypatch.setenv("SIDECAR_HOME", str(tmp_path))
    assert _checksum(ONE) != here


def test_prose_gets_no_tag_and_no_key_is_made_until_a_command_needs_one(key_file):
    assert redacted(Prompted(ONE)).text == f"deploy --password {MASK}"
    assert redact_command("make test") == "make test"
    assert not key_file.exists()


def test_processes_that_start_together_agree_on_the_tag(key_file):
    processes = [subprocess.Popen([sys.executable, "-c", SCRIPT], stdout=subprocess.PIPE, text=True) for _ in range(4)]
    assert {process.communicate()[0].strip() for process in processes} == {redact_command(ONE)}
    assert os.listdir(key_file.parent) == [KEY_FILE]


def test_another_installation_cannot_reproduce_a_tag(tmp_path, monkeypatch):
    here = [redact_command(ONE), redact_command(OTHER)]
    monkeypatch.setenv("SIDECAR_HOME", str(tmp_path))
    assert [redact_command(ONE), redact_command(OTHER)] != here


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_only_its_owner_can_read_the_key(key_file):
    redact_command(ONE)
    assert stat.S_IMODE(key_file.stat().st_mode) == 0o600


def test_a_damaged_key_is_replaced(key_file):
    key_file.parent.mkdir()
    key_file.write_bytes(b"")
    assert redact_command(ONE) == subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).strip()


def test_commands_stay_different_where_no_key_can_be_stored(key_file):
    key_file.parent.write_text("a file in the folder's place")
    assert redact_command(ONE) == redact_command(ONE) != redact_command(OTHER)


def test_a_mask_without_a_tag_or_cut_short_stays_as_it_is():
    tagged = redact_command(ONE)
    for length in range(tagged.index("["), len(tagged) + 1):
        assert redact_command(tagged[:length]) == redact(tagged[:length]) == tagged[:length]
