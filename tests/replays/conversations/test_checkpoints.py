import pytest

from replays.conversations.checkpoints import Checkpoints
from store.errors import SidecarError
from tests.support.checkpoints import checkpoint_repository, json_lines
from tests.support.projects import git

PROMPT = {"parentUuid": None, "type": "user", "message": {"content": "hello"}}


def rollout(source):
    return json_lines({"type": "session_meta", "payload": {"source": source}})


@pytest.fixture
def repository(tmp_path):
    copies = {
        "aa/0000000001/0": ("one", "Agent", json_lines(PROMPT, PROMPT)),
        "bb/0000000002/0": ("one", "Agent", json_lines(PROMPT)),
        "bb/0000000002/1": ("parent", "Codex", rollout("cli")),
        "bb/0000000002/2": ("child", "Codex", rollout({"subagent": {"thread_spawn": {}}})),
        "cc/0000000003/0": ("other", "Copilot CLI", b"{}\n"),
        "cc/0000000003/1": (None, "Codex", rollout("cli")),
    }
    return checkpoint_repository(tmp_path / "recorded", copies)


def conversations(path):
    with Checkpoints(path) as checkpoints:
        return {each.session.id: each for each in checkpoints.conversations()}


def test_a_session_is_read_once_at_its_largest_copy(repository):
    found = conversations(repository)["one"]
    assert found.transcript == json_lines(PROMPT, PROMPT)
    assert found.session.checkpoints == ("aa0000000001", "bb0000000002")


def test_the_transcript_names_the_client_and_subagents_are_left_out(repository):
    clients = {name: each.client for name, each in conversations(repository).items()}
    assert clients == {"one": "claude", "parent": "codex", "other": "copilot-cli"}


@pytest.mark.parametrize("options", [["--bare"], ["--branch", "main"]])
def test_a_clone_is_read_whether_bare_or_on_another_branch(repository, tmp_path, options):
    git(repository, "branch", "main")
    git(tmp_path, "clone", "-q", *options, str(repository), "clone")
    assert conversations(tmp_path / "clone") == conversations(repository)


def test_a_smaller_copy_stands_in_for_one_that_the_clone_lacks(repository):
    blob = conversations(repository)["one"].session.blob
    lost = repository / ".git" / "objects" / blob[:2] / blob[2:]
    lost.chmod(0o600)
    lost.unlink()
    assert conversations(repository)["one"].transcript == json_lines(PROMPT)


def test_a_repository_without_the_branch_is_explained(tmp_path):
    git(tmp_path, "init", "-q")
    with pytest.raises(SidecarError, match="with the branch entire/checkpoints/v1"):
        conversations(tmp_path)
