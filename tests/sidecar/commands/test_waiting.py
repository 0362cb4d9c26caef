import pytest
from filelock import FileLock

from sidecar.tools.framework import indexes
from store.code.index import indexer
from tests.support.commands import sidecar
from tests.support.indexing import index_until
from tests.support.projects import make_project, write_files


@pytest.mark.parametrize("command", [["index"], ["check"], ["understand", "total"]])
def test_a_command_says_why_it_waits_and_then_goes_on(tmp_path, monkeypatch, command):
    project = make_project(tmp_path, "--- a.py\ndef total(): pass\n--- b.py\n")
    write_files(tmp_path, "--- b.py\ndef added(): pass\n")
    index_until(project, "parsing", 1).close()
    held, opening = FileLock(project.index_path + ".lock", thread_local=False), indexes.unpack_progress
    monkeypatch.setattr(indexer, "SILENT_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(indexes, "unpack_progress", lambda packed: held.release() or opening(packed))
    held.acquire()
    result = sidecar(*command, "--root", project.root)
    assert result.exit_code == 0, result.output
    assert result.stderr.count(f"Another process is indexing {project.root}") == 1
    assert "Another process" not in result.stdout
    assert sidecar(*command, "--root", project.root).stderr == ""
