"""Decides whether a run went over the test or the file of an earlier problem, however either command was spelt."""

from collections.abc import Sequence
from itertools import zip_longest

from store.sessions.commands import tools
from store.sessions.commands.arguments import RERUNS
from store.sessions.commands.outcomes import name_checksum
from store.sessions.commands.scopes import task_words
from store.sessions.events import Problem, Run, RunScope

EVERYTHING = frozenset(["all", "ci", "full"])
"""In the name of a task that runs every suite."""
ORDINARY = EVERYTHING | frozenset(
    "unit run once cov coverage fast quick race verbose quiet short debug jest vitest pytest rspec phpunit".split()
)
"""In the name of a task that runs the tests which a plain run would."""
APART = ("integ", "e2e", "acceptance", "system", "browser")
"""In the path of a test that a plain run may leave out."""
ROOT_SUITES = frozenset(["test", "tests", "spec"])
"""Folders that hold all of a project's tests."""
COMPILED = frozenset(["go", "rust", "jvm", "dotnet", "c", "swift"])
"""Languages whose tests and linters cannot pass unless the code compiles."""
BUNDLERS = frozenset(["vite", "esbuild", "rollup", "tsup", "bun", "webpack"])
"""They build TypeScript without checking its types."""
BUILD_FOLDERS = ("build", "_build", "cmake-build")
"""A build that starts in one of these compiles the sources beside it."""
LOADER = "loader"
"""Stands for the tool in a problem that kept all tests from loading. Any tests that run show it to be mended."""
_MATCHES_SUBSTRINGS = frozenset(["jest", "vitest", "bun", "playwright", "npm", "pnpm", "yarn"])


def covers_problem(run: Run, problem: Problem, origin: Sequence[RunScope]) -> bool:
    """Tells whether the run checked again what the problem is about. `origin` is the scopes of the run that met it."""
    if any(_is_same_task(scope, old) and _narrows_no_more(scope, old) for scope in run.scopes for old in origin[:1]):
        return True
    if problem.tool == LOADER:
        language = tools.language_of_file(problem.path)
        return any(scope.kind == "test" and _language(scope) in ("", language) for scope in run.scopes)
    return any(
        _checks_kind(scope, problem, origin) and _reaches(scope, problem, origin) and _selects(scope, problem, origin)
        for scope in _telling(run.scopes)
    )


def covers_run(run: Run, origin: Sequence[RunScope]) -> bool:
    """Tells whether the run did all that an earlier one did, when nothing narrower is known of what failed there."""
    if any(_is_same_task(scope, origin[0]) and _narrows_no_more(scope, origin[0]) for scope in run.scopes):
        return True
    return all(
        any(
            _checks_kind(scope, Problem(old.kind, "" if old.task else old.tool), [old])
            and _has_variant(scope, "", [old])
            and _narrows_no_more(scope, old)
            for scope in _telling(run.scopes)
        )
        for old in _telling(origin)
    )


def shown_to_pass(run: Run, problem: Problem, origin: Sequence[RunScope]) -> bool:
    """Tells whether the output named the problem's test, or its whole file or package, as passing."""
    if not run.passed or problem.kind not in ("test", "build", "ci"):
        return False
    if problem.subject and name_checksum(problem.subject) in run.passed:
        return True
    is_selected = problem.kind == "build" or all(_selects(scope, problem, origin) for scope in run.scopes)
    parts = unit_of(problem.path).split("/")  # A runner prints paths from its own folder.
    endings = ("/".join(parts[start:]) for start in range(max(1, len(parts) - 1)))
    return is_selected and bool(problem.path) and any(name_checksum(ending) in run.passed for ending in endings)


def covers_file(scopes: Sequence[RunScope], path: str) -> bool:
    """Tells whether a run with these scopes ran tests of this file."""
    problem = Problem("test", path=path)
    origin = [RunScope("test", "", variant="apart" if any(word in path.lower() for word in APART) else "")]
    return any(
        _checks_kind(scope, problem, origin) and _is_in_place(scope, path, origin[0]) for scope in _telling(scopes)
    )


def unit_of(path: str) -> str:
    """Returns the name under which a runner reports that a file passed. Go reports its package."""
    return path.rpartition("/")[0] if path.endswith(".go") else path


def _telling(scopes: Sequence[RunScope]) -> Sequence[RunScope]:
    """Returns the commands that a script was seen to start, and its own scope only if they do not explain it."""
    own, started = scopes[0], scopes[1:]
    is_explained = any(scope.kind == own.kind or own.kind == "mixed" for scope in started)
    return started if is_explained else scopes


def _is_same_task(scope: RunScope, old: RunScope) -> bool:
    is_same_runner = scope.tool == old.tool or (bool(scope.task) and _language(scope) == _language(old))
    return is_same_runner and (scope.kind, scope.task) == (old.kind, old.task) and old.variant in ("", scope.variant)


def _language(scope: RunScope) -> str:
    return tools.LANGUAGES.get(scope.tool, "")


def _checks_kind(scope: RunScope, problem: Problem, origin: Sequence[RunScope]) -> bool:
    language = tools.language_of_file(problem.path) or tools.LANGUAGES.get(problem.tool, "")
    language = language or next(filter(None, map(_language, reversed(origin))), "")
    if _language(scope) not in ("", language) and language and scope.tool != problem.tool:
        return False
    if scope.kind == "mixed":
        return problem.kind != "test" or scope.task != "check" or _language(scope) != "js"
    if problem.kind in ("lint", "format"):
        printed_by = {problem.tool} if problem.tool else {old.tool for old in origin if not old.task}
        if not scope.task and scope.tool != "pre-commit":
            is_vet = printed_by == {"go"} and scope.tool == "golangci-lint"
            is_same_tool = scope.tool in printed_by or not printed_by or is_vet
            return scope.kind == problem.kind == "format" or (is_same_tool and scope.kind in ("lint", problem.kind))
        return scope.kind in ("lint", problem.kind)
    if problem.kind == "types":
        is_other_checker = language == "python" and not scope.task and problem.tool not in ("", scope.tool)
        builds = scope.kind == "build" and language == "js" and (bool(scope.task) or scope.tool not in BUNDLERS)
        return builds or (scope.kind == "types" and not is_other_checker)
    if problem.kind == "build" and language in COMPILED:
        skips_tests = scope.kind == "build" and "_test." in problem.path
        return scope.kind in ("build", "test", "lint") and not skips_tests
    return scope.kind == problem.kind


def _reaches(scope: RunScope, problem: Problem, origin: Sequence[RunScope]) -> bool:
    old = _telling(origin)[-1]
    if any(_excludes(pattern, problem) for pattern in scope.excluded):
        return False
    if problem.kind == "test" and not _has_variant(scope, problem.path, origin):
        return False
    if problem.path:
        return _is_in_place(scope, problem.path, old)
    name = _plain(problem.subject).replace(".", "/")
    is_named = any(_names_suite(target, name) for target in scope.targets)
    return is_named or _narrows_no_more(scope._replace(selectors=()), old)


def _names_suite(target: str, name: str) -> bool:
    """Tells whether a target is where a test lives that is known only by its name: `CartTest` in `cart_test.rb`."""
    last = target.rpartition("/")[2].lower()
    file = last.partition(".")[0].replace("_", "") if tools.language_of_file(last) else ""
    places = [_plain(target).replace(".", "/"), last.replace(".", "/")]
    return any(_holds(place, name) for place in places) or (bool(file) and _holds(file, name.replace("_", "")))


def _excludes(pattern: str, problem: Problem) -> bool:
    place, _, name = pattern.strip("*/").removeprefix("./").partition("::")
    if not problem.path and not problem.subject:
        return True
    return name in problem.subject if _holds(place, problem.path) else place in problem.subject


def _has_variant(scope: RunScope, path: str, origin: Sequence[RunScope]) -> bool:
    """Tells whether the run includes the suite of a test: `test:unit` leaves out what `test:e2e` runs."""
    offered = set(task_words(scope.variant))
    had = {word for old in origin for word in task_words(old.variant)}
    is_apart = any(word in path.lower() for word in APART)
    if not offered.isdisjoint(EVERYTHING) or (path and scope.targets and _language(scope) != "go"):
        return True
    if any(word[:3] == other[:3] for word in offered - ORDINARY for other in [*had, *task_words(path)]):
        return True
    if offered - ORDINARY and (scope.task or scope.tool in tools.BROWSER_RUNNERS):
        return False
    if is_apart:
        return not had and "unit" not in offered
    is_tagged = any(old.tool == "go" for old in origin)
    return had <= ORDINARY or (bool(path) and (is_tagged or ("e2e" not in had and not scope.task)))


def _is_in_place(scope: RunScope, path: str, old: RunScope) -> bool:
    """Tells whether a path is within the run's folder, package and targets. `old` says where it was printed."""
    if scope.targets:
        return any(_is_target(scope, target, path) for target in scope.targets)
    if scope.package:
        return _is_in_package(scope.package, old, path)
    is_generated = scope.tool in ("make", "ninja") and scope.folder.rpartition("/")[2].startswith(BUILD_FOLDERS)
    return _holds(scope.folder.rpartition("/")[0] if is_generated else scope.folder, path) or _is_in_folder(scope, old)


def _is_target(scope: RunScope, target: str, path: str) -> bool:
    target = target.partition("::")[0]
    if _language(scope) == "go" and not target.endswith("..."):
        package = f"/{unit_of(path)}"
        return package == "/" if target == "." else package.endswith(f"/{unit_of(target)}")
    target = target.removesuffix("...").partition("*")[0].rstrip("/")
    target = target.rpartition(":")[0] if target.rpartition(":")[2].isdigit() else target
    if _holds(target, path) or f"/{target}".endswith(f"/{path}"):
        return True
    if _language(scope) == "python" and not target.endswith(".py"):
        module, dotted = path.removesuffix(".py"), target.replace(".", "/")
        return _holds(dotted, module) or _holds(module, dotted) or _holds(module.partition("/")[2] or module, dotted)
    return scope.tool in _MATCHES_SUBSTRINGS and target.removeprefix(f"{scope.folder}/") in path


def _selects(scope: RunScope, problem: Problem, origin: Sequence[RunScope]) -> bool:
    """Tells whether the run's patterns and node ids take in the problem's test."""
    if problem.kind != "test":
        return True
    name = _plain(problem.subject)
    targets = [target for target in scope.targets if not problem.path or _is_target(scope, target, problem.path)]
    if targets and not any(_names_test(target, problem, _language(scope)) for target in targets):
        return False
    if not scope.selectors or any(set(scope.selectors) <= set(old.selectors) for old in origin):
        return True
    if scope.selectors[0] in RERUNS:
        return True
    is_go = _language(scope) == "go"
    whole = name if is_go else f"{_plain(problem.path)}.{name}"
    return bool(name) and any(_matches(selector, whole, is_go=is_go) for selector in scope.selectors)


def _names_test(target: str, problem: Problem, language: str) -> bool:
    """Tells whether a target that goes on past its file, as `a.py::test_b` and `a_spec.rb:7` do, means this test."""
    if "::" in target:
        node, name = _plain(target.partition("::")[2]), _plain(problem.subject)
        return name == node or name.startswith((f"{node}.", f"{node}["))
    if (line := target.rpartition(":")[2]).isdigit():
        return abs(int(line) - problem.line) < 3
    last = target.rpartition(".")[2]
    is_dotted_test = language == "python" and "." in target and "/" not in target and last != "py"
    return not is_dotted_test or _holds(last, f"{problem.path}/{problem.subject}".replace(".", "/").replace("::", "/"))


def _matches(selector: str, name: str, *, is_go: bool) -> bool:
    """Matches the patterns that people write for any runner: alternatives of words, with anchors and wildcards."""
    for alternative in selector.replace(" or ", "|").replace(",", "|").replace("\\|", "|").split("|"):
        pattern = alternative.rpartition("~")[2].rpartition("=")[2].strip("()/ ")
        if is_go and "/" in pattern:  # Each level of subtests has a pattern of its own.
            levels = zip_longest(pattern.split("/"), name.split(".", pattern.count("/")), fillvalue="")
            if all(not level or _matches(level, part, is_go=False) for level, part in levels):
                return True
            continue
        terms = [_plain(term.strip("^$() ")) for term in pattern.replace(".*", "*").replace(" and ", "*").split("*")]
        if pattern.endswith("$") and not (name.partition(".")[0] if is_go else name).endswith(terms[-1]):
            continue
        if all(term[4:] not in name if term.startswith("not.") else term in name for term in terms):
            return True
    return False


def _plain(name: str) -> str:
    for joint in ("::", " > ", " › ", "#", "/", " "):
        name = name.replace(joint, ".")
    return name.lower()


def _narrows_no_more(scope: RunScope, old: RunScope) -> bool:
    if not (set(scope.selectors) <= set(old.selectors) and set(scope.excluded) <= set(old.excluded)):
        return False
    if scope.package and not _is_in_package(scope.package, old, ""):
        return False
    if not scope.targets or (len(scope.targets) == 1 and scope.targets[0] in ROOT_SUITES and not old.targets):
        return bool(scope.package) or _is_in_folder(scope, old)
    return bool(old.targets) and all(any(_includes(new, each) for new in scope.targets) for each in old.targets)


def _includes(outer: str, inner: str) -> bool:
    outer = outer.removesuffix("/...")
    return inner == outer or (inner.startswith(outer) and inner[len(outer)] in "/.:[")


def _is_in_folder(scope: RunScope, old: RunScope) -> bool:
    if not scope.folder or _holds(scope.folder, old.folder):
        return True
    if old.package:
        return _is_in_package(old.package, scope, "")
    return bool(old.targets) and all(_holds(scope.folder, target) for target in old.targets)


def _is_in_package(package: str, old: RunScope, path: str) -> bool:
    """Takes a workspace member for the folder that ends its name: `@shop/shop-api` for `packages/api`."""
    if old.package:
        return {name.rpartition("/")[2] for name in old.package.split()} <= {
            name.rpartition("/")[2] for name in package.split()
        }
    folders = [part for place in (old.folder, *old.targets, path) for part in place.split("/") if part]
    names = [name.strip("./*").rpartition("/")[2] for name in package.split()]
    return any(name == folder or name.endswith(f"-{folder}") for name in names for folder in folders)


def _holds(place: str, path: str) -> bool:
    """Tells whether the place's folders stand in the path. Tools print paths from many starting points."""
    return not place or f"/{place}/" in f"/{path}/"
