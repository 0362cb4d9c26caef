import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from inline_snapshot import snapshot

from sidecar.capture.activity import Locator
from sidecar.capture.shell.reading import MAX_COMMAND, command_activity
from store.sessions.events import Edited, Ran, Read, Searched

FILES = {"a.py", "b.py", "my file.py", "src/c.py", "src/d.ts", "src/[id].tsx", "src/deep/e.py", "Makefile"}


def events(command, kind, output="", exit_code=0, files=FILES):
    activity = command_activity(command, output, exit_code, Locator("/repo", "/repo", files))
    return [event for event in activity.events if isinstance(event, kind)]


def reads(command):
    return " ".join(read.path + (":{}-{}".format(*read.lines) if read.lines else "") for read in events(command, Read))


def writes(command):
    return ", ".join(f"{edit.change} {edit.path}" for edit in events(command, Edited))


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat a.py b.py", "a.py b.py"),
        ("cat -n /repo/src/c.py", "src/c.py"),
        ("cat 'my file.py' my\\ file.py \"my file.py\"", "my file.py"),
        ("cat src/[id].tsx", "src/[id].tsx"),
        ("cat src/*.py", "src/c.py"),
        ("cat src/{c.py,d.ts}", "src/c.py src/d.ts"),
        ("cat < a.py", "a.py"),
        ("cd src && cat c.py ../a.py", "src/c.py a.py"),
        ("(cd src; cat c.py); cat a.py", "src/c.py a.py"),
        ("cd src/deep && cd - && cat a.py", "a.py"),
        ('F=src; cat "$F/c.py" ${F}/d.ts', "src/c.py src/d.ts"),
        ("for f in a b; do head -5 $f.py; done", "a.py:1-5 b.py:1-5"),
        ("bash -lc 'cd src && cat c.py'", "src/c.py"),
        ("bash -euo pipefail -c 'cat a.py'", "a.py"),
        ("bash run.sh -c 'cat a.py'", ""),
        ("x=$(cat a.py)", ""),
        ("sudo timeout 5 cat a.py 2>/dev/null", "a.py"),
        ("sed -n '10,20p' a.py", "a.py:10-20"),
        ("sed -n -e 3p -e '7,+2p' a.py", "a.py:3-3 a.py:7-9"),
        ("sed -n '1,5p;40,50p' a.py", "a.py:1-5 a.py:40-50"),
        ("sed -n '/def f/,/^$/p' a.py", "a.py"),
        ("sed 30q a.py", "a.py:1-30"),
        ("head a.py; head -n 40 b.py", "a.py:1-10 b.py:1-40"),
        ("nl -ba a.py | sed -n '100,140p'", "a.py:100-140"),
        ("head -100 a.py | tail -20", "a.py:81-100"),
        ("tail -n +50 a.py | head -n 11", "a.py:50-60"),
        ("awk 'NR>=5 && NR<=9' a.py", "a.py:5-9"),
        ("cat a.py | wc -l", ""),
        ("cat a.py > /tmp/copy", ""),
        ("cat ../outside.py /etc/hosts ~/a.py $UNKNOWN/a.py absent.py", ""),
        ("cd $ELSEWHERE && cat a.py", ""),
        ("echo 'cat a.py' # cat b.py", ""),
        ("python - <<EOF\ncat a.py\nEOF", ""),
    ],
)
def test_reads_have_their_files_and_lines(command, expected):
    assert reads(command) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sed -i s/a/b/ a.py b.py", "modified a.py, modified b.py"),
        ("sed -i '' -e s/a/b/ a.py", "modified a.py"),
        ("sed -Ei.bak 's/a/b/' a.py", "modified a.py"),
        ("sed s/a/b/ a.py", ""),
        ("perl -pi -e 's/a/b/' src/*.ts", "modified src/d.ts"),
        ("perl -Ilib gen.pl a.py", ""),
        ("(cd src && cat c.py) > a.py", ""),
        ("(cd src && echo x > c.py)", "modified src/c.py"),
        ("echo x >> a.py 2>&1", "modified a.py"),
        ("make && cd src && echo x > c.py", "modified src/c.py"),
        ("cat > new.py <<'EOF'\nrm a.py\nEOF", "modified new.py"),
        ("cat <<EOF > new.py && rm b.py\nx\nEOF", "modified new.py, removed b.py"),
        ("cat <<EOF | tee -a a.py\nx\nEOF", "modified a.py"),
        ("pytest > /dev/null", ""),
        ("mv a.py z.py", "removed a.py, added z.py"),
        ("git mv a.py src", "removed a.py, added src/a.py"),
        ("cp /tmp/fixed.py src/", "added src/fixed.py"),
        ("rm -f a.py; rm -rf src", "removed a.py"),
        ("git rm --cached a.py", ""),
        ("git -C src checkout HEAD -- c.py", "modified src/c.py"),
        ("git restore a.py && git restore --staged b.py", "modified a.py"),
        ("git checkout main", ""),
        ("git apply <<EOF\n--- a/a.py\n+++ b/a.py\n--- /dev/null\n+++ b/n.py\nEOF", "modified a.py, added n.py"),
        ("apply_patch <<EOF\n*** Update File: a.py\n*** Move to: m.py\nEOF", "removed a.py, added m.py"),
    ],
)
def test_writes_have_their_files(command, expected):
    assert writes(command) == expected


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("rg -n -t py 'def f' src", "src/c.py:1:def f\nsrc/c.py:9:def f", ("def f", "src", ("src/c.py",))),
        ("cd src && grep -rn -A 2 -e x .", "./c.py:1:x\n./d.ts-2-y\n--", ("x", "src", ("src/c.py", "src/d.ts"))),
        ("grep -n x a.py", "3:x", ("x", "a.py", ("a.py",))),
        ("cat a.py | grep x", "x", ("x", "a.py", ("a.py",))),
        ("git grep -l x | head", "a.py\nb.py", ("x", "", ("a.py", "b.py"))),
        ("find src -name '*.py' -not -path '*/x/*'", "src/c.py\nsrc/deep", ("*.py", "src", ("src/c.py",))),
        ("find . -name '*.py' | xargs grep -l x", "./a.py", ("x", "", ("a.py",))),
        ("find src -exec grep -l x {} +", "src/c.py", ("x", "src", ("src/c.py",))),
        ("find src -name grep", "", ("grep", "src", ())),
        ("rg --files | rg deep", "src/deep/e.py", ("deep", "", ("src/deep/e.py",))),
    ],
)
def test_searches_have_their_query_scope_and_hits(command, output, expected):
    assert events(command, Searched, output) == [Searched(*expected)]


@pytest.mark.parametrize(
    ("command", "before", "after", "paths"),
    [
        ("cat a.py; cd src && cat c.py", "", "src", ["a.py", "src/c.py"]),
        ("cd src/deep/ && sed -i s/a/b/ e.py ../c.py", "", "src/deep", ["src/deep/e.py", "src/c.py"]),
        ("cd .. && cat c.py", "src/deep", "src", ["src/c.py"]),
        ("cd .. && cat a.py", "src", "", ["a.py"]),
    ],
)
def test_the_working_directory_may_be_the_one_before_the_command_or_after_it(command, before, after, paths):
    for folder in (before, after):
        found = command_activity(command, "", 0, Locator("/repo", f"/repo/{folder}", FILES)).events
        assert [event.path for event in found[:-1]] == paths


def test_filtering_a_programs_output_is_no_search():
    assert events("pytest | grep a.py", Searched, "a.py") == []


@pytest.mark.parametrize(
    ("command", "output", "exit_code", "failed"),
    [
        ("pytest", "1 failed", 1, True),
        ("cd src && pytest", "ValueError: logged on purpose", 0, False),
        ("grep -r x .", "", 1, False),
        ("cd src && rg x | head; git diff --quiet", "", 1, False),
        ("git commit -m test", "nothing to commit", 1, True),
        ("git -C src --no-pager diff --exit-code", "", 1, False),
        ("grep x absent", "No such file", 2, True),
        ("pytest | grep FAILED", "", 1, None),
        ("pytest 2>&1 | tail -5", "=== 2 failed, 3 passed in 1s ===", 0, True),
        ("pytest 2>&1 | tail -5", "ValueError: logged on purpose\n=== 5 passed in 1s ===", 0, False),
        ("npm test; echo done", "Tests  1 failed | 4 passed\ndone", 0, True),
        ("make || true", "make: *** [all] Error 2", 0, True),
        ("git switch x || git switch -c x", "fatal: invalid reference: x", 0, False),
        ("git switch x || git switch -c x", "fatal: not a git repository", 128, True),
        ("git describe || echo untagged", "fatal: No names found\nuntagged", 0, False),
        ("./fetch.sh && make || ./offline.sh", "fatal: no network", 0, None),
        ("git pull || true; pytest | tail", "fatal: no remote\n1 failed", 0, True),
        ("pytest || git stash", "1 failed", 0, True),
        ("go test ./...", "FAIL\tpkg/a\t0.1s\nok  \tpkg/b\t0.1s", None, True),
        ("python run.py", "Traceback (most recent call last):\nKeyError: 'x'", None, True),
        ("python -m unittest", "Ran 3 tests\n\nOK", None, False),
        ("python run.py", "42", None, False),
        ("python run.py", "it failed, perhaps", None, None),
        ("pytest | head -3", "collected 9 items", 0, None),
        ("pytest > log; echo done", "done", 0, None),
        ("cat log.txt", "3 failed", None, None),
    ],
)
def test_the_outcome_comes_from_the_exit_code_or_else_the_output(command, output, exit_code, failed):
    assert events(command, Ran, output, exit_code)[0].failed is failed


def test_an_error_is_its_last_few_complaints():
    output = (
        "collected 3\n" + "noise\n" * 500 + "\x1b[31mE  assert 1 == 2\x1b[0m\nFAILED t.py::test_a\n== 1 failed ==\n"
    )
    assert events("pytest", Ran, output, 1)[0].error == "E  assert 1 == 2\nFAILED t.py::test_a\n1 failed"


def test_a_here_document_is_not_kept():
    assert events("cat > a.py <<'EOF'\nbody = 1\nEOF\npytest", Ran)[0].command == snapshot("""\
cat > a.py <<'EOF'
[text 13c69c50]
EOF
pytest\
""")


@pytest.mark.parametrize(
    ("command", "reach"),
    [
        ("ls; git status; sed -n 1p a.py; find . | xargs grep x", "named"),
        ("pytest -q | tail", "named"),
        ("python fix.py && git pull", "named"),
        ("sed -i s/a/b/ a.py && mv a.py b.py", "named"),
        ("git checkout .", "own"),
        ("git rm -r src", "possible"),
        ("sed -i s/a/b/ $(rg -l a)", "likely"),
        ("python fix.py", "possible"),
        ("perl -Mstrict gen.pl", "possible"),
        ("git stash list; python fix.py", "possible"),
        ("out=$(python fix.py)", "possible"),
        ('echo "$(git rev-parse HEAD) $(date)"', "named"),
        ("find . -name '*.py' -exec python fix.py {} \\;", "possible"),
        ("ls | xargs -n 1 python fix.py", "possible"),
        ("ls | xargs grep -l format", "named"),
        ("ls | xargs rm", "likely"),
        ("echo x > $OUT", "possible"),
        ("(cd src && cat c.py) > a.py", "possible"),
        ("sort -o a.py a.py", "possible"),
        ("awk -i inplace 1 a.py", "possible"),
        ("ruff format .", "likely"),
        ("rg -l x | xargs sed -i s/x/y/", "likely"),
        ("pytest --snapshot-update", "likely"),
    ],
)
def test_how_far_a_command_may_have_reached(command, reach):
    assert command_activity(command, "", 0, Locator("/repo")).reach == reach


def test_without_a_list_of_files_a_name_with_an_extension_is_one():
    assert events("cat a.py src; rm -rf build", (Read, Edited), files=None) == [Read("a.py")]


@pytest.mark.parametrize("command", ["(" * 5000, "a && " * 20_000 + "b", "for a in 1 2 3; do " * 40, "x" * 3_000_000])
def test_a_generated_command_is_cut_short_and_still_recorded(command):
    assert len(events(command, Ran)[0].command) <= MAX_COMMAND


PIECES = (
    "cat sed -n -i head tail awk rg grep find mv cp rm git checkout apply cd bash -c xargs perl for in do done if then "
    "fi | && || ; & > >> < << EOF 2>&1 ( ) { } , $( $X X= ` ' \" \\ \n -- - .. / * a.py src 1,5p +3 -0 ² \0 \udc80 é"
).split(" ")


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PIECES, " ", " "]), max_size=14), st.sampled_from([" ", ""]), st.text(max_size=30))
def test_any_line_is_read_and_names_nothing_outside_the_root(pieces, joint, output):
    found = events(joint.join(pieces), object, output, 1, files=None)
    assert isinstance(found[-1], Ran)
    for event in found:
        if isinstance(event, Read | Edited):
            assert event.path and not event.path.startswith("/") and ".." not in event.path.split("/")
        if isinstance(event, Read) and event.lines:
            assert 1 <= event.lines[0] <= event.lines[1]
