"""`sidecar-replay hints` and `fit`, end to end on a session of our own making."""

import json
import runpy

import pytest
from click.testing import CliRunner
from inline_snapshot import snapshot

from replays.cli import main
from replays.fitting.files import read_weights
from replays.hints.checkouts import plan
from replays.hints.recording import Recording
from store.errors import SidecarError
from tests.support.projects import commit, git
from tests.support.recordings import TASK, make_shop, session, write_sessions


def replay(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.fixture
def head(tmp_path):
    return make_shop(tmp_path / "shop")[1]


def score(tmp_path, sessions, *options, command="hints", repository="shop"):
    path = write_sessions(tmp_path / "runs.jsonl", *sessions)
    return replay(command, path, "--repo", f"own/shop={tmp_path / repository}", "--jobs", 1, *options)


def test_the_sample_session_is_foreseen_and_every_step_has_a_prediction(tmp_path, head):
    result = score(tmp_path, [session(head)], "--json", "--predictions", tmp_path / "predictions.jsonl")
    figures = json.loads(result.stdout)
    assert {metric: figures["overall"][metric]["value"] for metric in ("next@3", "locate@5")} == {
        "next@3": 1,
        "locate@5": 1,
    }
    assert len(figures["baselines"]) == 7
    assert {"text", "lines", "cochange"} <= figures["ablations"].keys()
    lines = [json.loads(line) for line in (tmp_path / "predictions.jsonl").read_text().splitlines()]
    assert [line["step"] for line in lines] == list(range(-1, 7))
    assert all("shop/cart.py" not in line["files"] for line in lines[2:])
    assert {line["step"]: line["delivered"] for line in lines if line["delivered"]} == snapshot(
        {-1: ["shop/cart.py"], 1: ["tests/test_cart.py"]}
    )


def test_a_bare_repository_that_lacks_a_blob_is_replayed_and_left_unchanged(tmp_path, head):
    bare = tmp_path / "bare"
    git(tmp_path, "clone", "-q", "--bare", "shop", "bare")
    blob = git(bare, "rev-parse", "HEAD:shop/tax.py").strip()
    stored = bare / "objects" / blob[:2] / blob[2:]
    stored.chmod(0o600)  # Windows does not delete a read-only file.
    stored.unlink()
    before = {path: path.stat().st_mtime_ns for path in bare.rglob("*")}
    assert "1 session on 1 task" in score(tmp_path, [session(head)], repository="bare").stdout
    assert {path: path.stat().st_mtime_ns for path in bare.rglob("*")} == before


def test_the_page_has_charts_and_hints_and_shows_a_task_as_text(tmp_path, head):
    score(tmp_path, [session(head, task=f"{TASK} <script>alert(1)</script>")], "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert 'class="hint"' in page
    assert "Personalised PageRank" in page


def test_sessions_that_cannot_be_placed_are_counted_with_the_reason(tmp_path, head):
    result = score(tmp_path, [session(head), session("f" * 40), session(head, repo="own/other"), {"base_commit": 1}])
    assert result.stderr.replace(str(tmp_path), "").replace("\\", "/") == snapshot("""\
Skipped 1 damaged line:
  /runs.jsonl, line 4: no field 'events'
Skipped 1 session: /shop lacks their base commit.
Skipped 1 session: no --repo was given for own/other.
""")
    assert result.stdout.startswith("1 session on 1 task")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Add --repo OWNER/NAME=GIT_DIR"),
        (["--repo", "own/shop"], "Write it as --repo OWNER/NAME=GIT_DIR"),
        (["--repo", "own/shop=nowhere"], "nowhere is not a git repository"),
        (["--html", "nowhere/page.html"], "the folder nowhere is missing"),
        (["--sample", "own/shop=some"], "Write it as --sample 40"),
        (["--weights", __file__], "holds no weights"),
    ],
)
def test_a_wrong_option_is_explained_before_anything_is_replayed(tmp_path, options, message):
    result = replay("hints", write_sessions(tmp_path / "runs.jsonl", session("abc")), *options)
    assert result.exit_code
    assert message in result.stderr


def test_a_transcript_is_placed_on_the_last_commit_before_it_began(tmp_path, head, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "@4000000000 +0000")
    commit(tmp_path / "shop", "made during the session")
    (batch,), _ = plan([Recording("a", [], repo="/home/me/shop", began=4e9)], {"own/shop": str(tmp_path / "shop")})
    assert [(recording.repo, recording.commit) for recording in batch.recordings] == [("own/shop", head)]


def test_a_transcript_older_than_the_history_is_told_so(tmp_path, head):
    with pytest.raises(SidecarError, match=r"began before the first commit .* git fetch --unshallow") as refusal:
        plan([Recording("a", [], repo="/home/me/shop", began=2e8)], {"own/shop": str(tmp_path / "shop")})
    assert "--repo" not in str(refusal.value)


def test_fitting_writes_weights_that_load_and_a_cache_that_gives_the_same(tmp_path, head):
    runs = [session(head), session(head, id="fork", instance_id="fork", repo="own/fork", tree="own/shop")]
    files = {name: tmp_path / name for name in ("first.py", "second.py", "folds.json", "cache")}
    options = ("--cache", files["cache"], "--held-out", files["folds.json"], "--output")
    first = score(tmp_path, runs, *options, files["first.py"], command="fit")
    second = score(tmp_path, runs, *options, files["second.py"], command="fit")
    assert "replayed none" in second.stderr
    assert (first.stdout, files["first.py"].read_text()) == (second.stdout, files["second.py"].read_text())
    folds = read_weights(files["folds.json"])
    assert folds.keys() == {"", "own/fork", "own/shop"}
    assert runpy.run_path(str(files["first.py"]))["SHIPPED"] == folds[""] != folds["own/shop"]
    assert score(tmp_path, runs, "--weights", files["folds.json"]).exit_code == 0


def test_a_warm_replay_learns_from_earlier_tasks_and_never_from_another_run_of_the_same(tmp_path, head):
    runs = [session(head), session(head, id="again"), session(head, id="later", instance_id="like it")]
    runs = [run | {"task": "The total is a cent too high with a voucher"} for run in runs]
    score(tmp_path, runs, "--warm", "--predictions", tmp_path / "predictions.jsonl")
    lines = map(json.loads, (tmp_path / "predictions.jsonl").read_text().splitlines())
    starts = {line["id"]: line["files"] for line in lines if line["step"] == -1}
    assert starts.keys() == {"own/cent", "later"}
    assert starts["later"].index("shop/discounts.py") < starts["own/cent"].index("shop/discounts.py")


def test_a_sample_takes_whole_tasks(tmp_path, head):
    runs = [session(head, id=f"{task}{run}", instance_id=task) for task in "abc" for run in "12"]
    assert score(tmp_path, runs, "--sample", 1, "--sample", "own/shop=2").stdout.startswith("4 sessions on 2 tasks")


def test_two_processes_give_the_figures_of_one(tmp_path, head):
    git(tmp_path, "clone", "-q", "shop", "fork")
    runs = [session(head), session(head, id="fork", instance_id="fork", repo="own/fork")]
    one, two = (score(tmp_path, runs, "--repo", f"own/fork={tmp_path / 'fork'}", "--jobs", jobs) for jobs in (1, 2))
    assert one.stdout == two.stdout != ""
