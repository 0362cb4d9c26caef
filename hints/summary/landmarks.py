"""Writes the section that names what the work hangs on: its branch, pull requests and issues, plan and commits."""

from collections.abc import Iterator

from hints.quoting import code, plain
from hints.summary.folders import path_text
from hints.summary.section import Form, SectionContext, Worth, bulleted
from store.sessions.parts.plans import USES
from store.sessions.parts.repository import Reference, SessionCommit

FORMS = (
    # worth; other branches, pull requests and issues, plan files, commits, steps of the plan
    (Worth.LASTING, 0, 2, 1, 0, 0),
    (Worth.COMPLETE, 1, 3, 2, 0, 0),
    (Worth.OUTLINE, 2, 4, 2, 2, 0),
    (Worth.DETAIL, 3, 6, 3, 4, 12),
    (Worth.EXTRA, 3, 8, 3, 6, 25),
)
TRUNKS = ("main", "master")
"""Being on one of these is not worth a section by itself."""
TITLED = 3
"""This many pull requests and issues are given with their titles."""
CHECKED_BRANCHES = 2
"""Commits are looked for on this many other branches, since each costs a run of git."""
PLAN_TURNS = 3
"""After more prompts, a plan has mostly been carried out, and only its file or its title is given."""
PLAN_USES = {"read": "you read it", "named": "named in a prompt", "written": "you edited it", "approved": "approved"}
PLAN_SOURCES = {"pasted": "Plan given in a prompt", "approved": "Approved plan", "proposed": "Plan that you proposed"}


def landmarks(context: SectionContext) -> Iterator[Form]:
    session, disk = context.session, context.sources.disk
    if not (session.requests.kept or session.edits.files or session.repository.commits):
        return
    on_disk = disk.branch() if disk else None
    branch = session.repository.branch if on_disk is None else on_disk
    others = _other_branches(context, branch)
    references, files, commits = _references(context), _plan_files(context), _commits(context, branch)
    forgotten = session.repository.commit_count - len(session.repository.commits)
    for worth, branch_count, reference_count, file_count, commit_count, step_count in FORMS:
        items = [
            _listed("Other branches that you used", others, branch_count),
            _listed("Pull requests and issues, latest first", references, reference_count),
            _listed("Plan file" + "s" * (len(files[:file_count]) > 1), files, file_count),
            _plan(context, step_count) if worth > Worth.LASTING else "",
            _listed("Your commits, latest first", commits, commit_count, forgotten),
        ]
        if branch and (branch not in TRUNKS or any(items)):
            items.insert(0, f"Branch{'' if on_disk else ', as last seen'}: {code(branch)}")
        if any(items):
            yield Form(worth, bulleted("Branch, plan and commits", [item for item in items if item]))


def _listed(label: str, items: list[str], count: int, forgotten: int = 0) -> str:
    rest = len(items[count:]) + forgotten
    return f"{label}: {'; '.join(items[:count])}{f'; {rest} more' * bool(rest)}" if items[:count] else ""


def _other_branches(context: SectionContext, branch: str) -> list[str]:
    return [
        code(name) + (f" (in {path_text(folder)})" if folder else "")
        for name, folder in reversed(context.session.repository.branches.items())
        if name not in (branch, *TRUNKS)
    ]


def _references(context: SectionContext) -> list[str]:
    """Lists pull requests and issues.

    Those that the agent only wrote about are listed if they are the very latest, or if there are no others.
    """
    known = list(reversed(context.session.repository.references.items()))
    has_used = any(reference["is_used"] for _, reference in known)
    kept = [each for age, each in enumerate(known) if each[1]["is_used"] or age < (2 if has_used else TITLED)]
    places = [""] + [reference["repository"] for _, reference in kept]
    return [
        _reference(number, reference, age < TITLED, places[age] != reference["repository"])
        for age, (number, reference) in enumerate(kept)
    ]


def _reference(number: str, reference: Reference, with_title: bool, with_repository: bool) -> str:
    name = f"{'PR' if reference['kind'] == 'pull' else 'issue'} {'#' * number.isdecimal()}{plain(number)}"
    remarks = [
        f"in {plain(reference['repository'])}" if reference["repository"] and with_repository else "",
        f'"{plain(reference["subject"])}"' if reference["subject"] and with_title else "",
        f"(you {reference['action']} it)" if reference["action"] else "",
    ]
    return " ".join(filter(None, [name, *remarks]))


def _plan_files(context: SectionContext) -> list[str]:
    """Lists the plan files that still exist: those of the latest prompts first, and among them the surest."""
    disk, files = context.sources.disk, context.session.plans.files
    ranked = sorted(files, key=lambda path: (files[path]["turn"], USES.index(files[path]["use"])))[::-1]
    return [f"{path_text(path)} ({PLAN_USES[files[path]['use']]})" for path in ranked if not disk or disk.exists(path)]


def _plan(context: SectionContext, step_count: int) -> str:
    plans = context.session.plans
    if not plans.outline:
        return ""
    title, *steps = plans.outline
    age = context.session.now.turn - plans.turn
    if age > PLAN_TURNS and plans.files:
        return ""
    text = f"{PLAN_SOURCES.get(plans.source, 'Plan')}{f' {age} prompts ago' if age > 1 else ''}: {plain(title)}"
    if not (steps and step_count) or age > PLAN_TURNS:
        return text
    rest = [f"{len(steps) - step_count} more"] if steps[step_count:] else []
    return f"{text}. Its steps, done or not: {'; '.join([*map(plain, steps[:step_count]), *rest])}"


def _commits(context: SectionContext, branch: str) -> list[str]:
    return [
        f'{hash_} "{plain(subject, 120)}"{f" (on {plain(other)})" * bool(other)}'.lstrip()
        for hash_, subject, other in standing_commits(context, branch)
    ]


def standing_commits(context: SectionContext, branch: str) -> list[tuple[str, str, str]]:
    """Lists the session's commits, the latest first: the short hash, the subject, and the branch if it is another.

    Where the history can be read, it decides which still stand.
    """
    commits, disk = context.session.repository.commits[::-1], context.sources.disk
    history = disk.history() if disk and commits else None
    others = list(dict.fromkeys(commit["branch"] for commit in commits if commit["branch"] not in ("", branch)))
    histories = {name: disk.history(name) or [] for name in others[:CHECKED_BRANCHES]} if disk and history else {}
    items = []
    for commit in commits:
        here = "" if history is None else _hash_in(history, commit)
        hash_ = commit["hash"] if history is None else here or _hash_in(histories.get(commit["branch"], []), commit)
        if hash_ or history is None:
            other = commit["branch"] if commit["branch"] in others and not here else ""
            items.append((hash_[:7], commit["subject"], other))
    return list(dict.fromkeys(items))


def _hash_in(history: list[tuple[str, str]], commit: SessionCommit) -> str:
    """Finds a commit by its hash, or by its subject if it has been amended or rebased."""
    by_hash = (hash_ for hash_, _ in history if commit["hash"] and hash_.startswith(commit["hash"]))
    return next(by_hash, "") or next((hash_ for hash_, subject in history if subject == commit["subject"]), "")
