import gzip
import json

import pytest
from inline_snapshot import snapshot

from replays.hints.formats import load, load_tasks
from store.errors import SidecarError
from store.project import Project
from store.sessions.events import Hinted, Prompted, Ran, Read, Searched, SessionKey, Started
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import Journal
from tests.support.recordings import session, write_sessions

LINE = json.dumps(session("abc")) + "\n"


def loaded(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load([path], {})


def events_of(recording):
    return [(step.number, list(step.events)) for step in recording.steps]


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress(LINE.encode()),
        LINE.encode("utf-8-sig"),
        LINE.encode("utf-16"),
        LINE.replace("\n", "\r\n\r\n"),
        LINE.rstrip(),
        json.dumps(session("abc"), indent=2),
    ],
    ids=["gzip", "mark", "utf-16", "crlf", "no newline", "indented"],
)
def test_sessions_read_alike_however_they_were_saved(tmp_path, saved):
    assert loaded(tmp_path / "saved", saved) == loaded(tmp_path / "clean", LINE)


def test_damaged_lines_are_named_and_the_rest_is_read(tmp_path):
    bad = [LINE[:50], json.dumps(session("abc", events=[{"step": 0}])), json.dumps(session("abc", task=7))]
    recordings, damaged = loaded(tmp_path / "runs", LINE + "\n".join(bad) + "\n" + LINE)
    assert len(recordings) == 2
    assert [line.partition(", ")[2] for line in damaged] == snapshot(
        ["line 2: not a JSON object", "line 3: no field 'kind'", "line 4: expected text and found 7"]
    )


def test_an_archive_that_was_cut_short_gives_what_came_before(tmp_path):
    whole = gzip.compress("".join(json.dumps(session(str(number**9))) + "\n" for number in range(400)).encode())
    recordings, damaged = loaded(tmp_path / "runs.gz", whole[: len(whole) // 2])
    assert 0 < len(recordings) < 400
    assert "the archive is damaged" in damaged[0]


@pytest.mark.parametrize("content", ["", "a,b\n1,2\n", '{"hello": 1}\n', b"\x89PNG\0\0"])
def test_an_unknown_format_is_refused_by_name(tmp_path, content):
    with pytest.raises(SidecarError, match=r"notes\.txt is of an unknown format\. Give the session format"):
        loaded(tmp_path / "notes.txt", content)


def test_a_folder_gives_its_sessions_and_reports_the_strangers(tmp_path):
    write_sessions(tmp_path / "runs.jsonl", session("abc"))
    (tmp_path / "settings.json").write_text("{}")
    recordings, damaged = load([tmp_path], {})
    assert (len(recordings), damaged) == (1, [f"{tmp_path / 'settings.json'}: unknown format"])


def test_a_trajectory_gives_its_task_and_commands_and_takes_its_commit_from_the_tasks(tmp_path):
    def turn(command, output):
        reply = f"<returncode>0</returncode>\n<output>\n{output}</output>"
        return [{"role": "assistant", "content": f"Next.\n```bash\n{command}\n```"}, {"role": "user", "content": reply}]

    config = {"agent": {"instance_template": "Solve: {{task}}\nRules follow."}, "environment": {"cwd": "/code"}}
    messages = [
        {"role": "user", "content": "Solve: Totals are wrong\nRules follow."},
        *turn("grep -rn total /code/shop", "/code/shop/cart.py:9: def total\n"),
        *turn("sed -n 5,10p shop/cart.py", "class Cart:\n"),
    ]
    record = {"trajectory_format": "mini-swe-agent-1", "instance_id": "own__shop-1", "info": {"config": config}}
    (tmp_path / "run.traj.json").write_text(json.dumps(record | {"messages": messages}, indent=2))
    row = {
        "instance_id": "own__shop-1",
        "repo": "own/shop",
        "base_commit": "abc",
        "patch": "diff --git a/x.py b/x.py\n",
    }
    tasks = load_tasks(write_sessions(tmp_path / "tasks.jsonl", row))
    (recording,) = load([tmp_path / "run.traj.json"], tasks).recordings
    assert (recording.repo, recording.commit, recording.gold) == ("own/shop", "abc", ("x.py",))
    assert [event for step in recording.steps for event in step.events if not isinstance(event, Ran)] == [
        Prompted("Totals are wrong"),
        Searched("total", "shop", ("shop/cart.py",)),
        Read("shop/cart.py", (5, 10)),
    ]


def test_a_claude_code_transcript_gives_its_prompt_reads_folder_and_time(tmp_path):
    def line(kind, content):
        stamp = {"cwd": "/code/shop", "timestamp": "2001-09-09T01:46:40Z", "parentUuid": None, "uuid": str(content)}
        return {"type": kind, "message": {"role": kind, "content": content}} | stamp

    call = {"type": "tool_use", "id": "1", "name": "Read", "input": {"file_path": "/code/shop/cart.py"}}
    result = {"type": "tool_result", "tool_use_id": "1", "content": "text"}
    path = write_sessions(
        tmp_path / "a1.jsonl", line("user", "Mend it"), line("assistant", [call]), line("user", [result])
    )
    (recording,) = load([path], {}).recordings
    assert (recording.id, recording.repo, recording.agent, recording.began) == ("a1", "/code/shop", "claude", 1e9)
    assert events_of(recording) == [(-1, [Prompted("Mend it")]), (0, [Read("cart.py")])]


def test_a_journal_gives_its_sessions_without_our_old_hints_and_is_left_as_it_was(tmp_path):
    project = Project(str(tmp_path), str(tmp_path), str(tmp_path))
    happened = [Started("startup"), Prompted("Mend it"), Hinted("start", "a", "See a.py"), Read("a.py")]
    with Journal(project) as journal:
        for at, event in enumerate(happened, 100):
            journal.append(Entry(SessionKey("s1"), [event], at, client="gemini", root="/code/shop"))
    (path,) = tmp_path.rglob("journal.db")
    before = path.read_bytes()
    (recording,) = load([path], {}).recordings
    assert events_of(recording) == [(-1, [Prompted("Mend it")]), (0, [Read("a.py")])]
    assert (recording.repo, recording.began, path.read_bytes()) == ("/code/shop", 100, before)
