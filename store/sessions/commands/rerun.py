"""Words the command that runs one check again and does nothing else, whatever line the check was part of."""

from collections.abc import Sequence

from store.sessions.commands.invocation import CANNOT_EXECUTE, program_name, programs, steps, unquoted
from store.sessions.commands.outcomes import MAX_COMMAND
from store.sessions.commands.scopes import scopes_of, tool_position
from store.sessions.events import Ran, Run, RunScope

REWRITING = frozenset(
    "--fix --fix-only --unsafe --unsafe-fixes --write --apply --autocorrect --autocorrect-all -update --update "
    "--snapshot-update --updateSnapshot --update-snapshots --allow-dirty".split()
)
"""Options with which a test runner or a linter changes the files."""
_REWRITING_IN = {"-u": ("jest", "vitest", "npm", "pnpm", "yarn", "bun"), "-a": ("rubocop",), "-A": ("rubocop",)}
_ENVIRONMENT_FILES = ("activate", "env", "nvm.sh", "sdkman-init.sh")
_SWITCHES = (["nvm", "use"], ["fnm", "use"], ["conda", "activate"], ["sdk", "use"], ["rvm", "use"], ["set", "-a"])
_TYPOS = ("command not found", "missing script", "no rule to make", "unrecognized argument", "directory not found")
_MANY_TASKS = ("make", "gradle", "mvn", "ninja", "turbo", "sbt", "ant")


def prepares(spelling: Sequence[str]) -> bool:
    """Tells whether a program only sets up the shell's environment, so that it is safe and needed to repeat it."""
    if not spelling or not all(map(_is_harmless, spelling)):
        return False
    if spelling[0].startswith("$env:"):
        return "=" in "".join(spelling)
    if spelling[0] in ("source", "."):
        return any(name in program_name("".join(spelling[1:2])) for name in _ENVIRONMENT_FILES)
    return spelling[0] in ("export", "unset") or list(spelling[:2]) in _SWITCHES


def rerun_command(set_up: Sequence[str], folder: str, spelling: list[str], scope: RunScope) -> str:
    """Joins the set-up, the change of folder and the program. It is empty if that is too long, or not safe."""
    if not all(map(_is_harmless, spelling)):
        return ""
    start = (tool_position([unquoted(word) for word in spelling]) or 0) + 1
    head = [word for word in spelling[:start] if word not in ("if", "then", "do", "!")]
    arguments = spelling[start:]
    if scope.kind != "format":
        arguments = [word for word in arguments if not _rewrites(word, scope.tool)]
    if scope.tool in _MANY_TASKS:
        pairs = zip(["", *arguments], arguments, strict=False)
        arguments = [
            "verify" if word == "install" == scope.task else word for at, word in pairs if _stays(at, word, scope)
        ]
    is_plain = all(letter.isalnum() or letter in "/._-~:@+" for letter in folder)
    move = [f"cd {folder}" if is_plain else f'cd "{folder}"'] if folder else []
    # PowerShell would take what follows `&&` for part of the value of an assignment.
    steps_before = [f"{step};" if step.startswith("$env:") else f"{step} &&" for step in [*move, *set_up]]
    command = " ".join([*steps_before, *head, *arguments])
    return command if len(command) <= MAX_COMMAND else ""


def runs_in(ran: Ran) -> Sequence[Run]:
    """Returns an event's runs. Where its output was not read for them, each gets the outcome of the whole line."""
    if ran.runs is not None:
        return [run for run in ran.runs if run.scopes]
    if ran.exit_code in CANNOT_EXECUTE or any(phrase in ran.error.lower() for phrase in _TYPOS):
        return ()
    failed = False if ran.failed is None and ran.exit_code == 0 and "|" not in ran.command else ran.failed
    runs, set_up = [], []
    for spelling, folder in programs(ran.command):
        if prepares(spelling):
            set_up.append(" ".join(spelling))
        # Without the work tree's path, an absolute folder is most likely that.
        for scope in scopes_of(spelling, "" if folder.startswith(("/", "~")) else folder):
            command = rerun_command(set_up, folder, spelling, scope)
            runs.append(Run(command, (scope,), failed, aside="git stash" in ran.command))
    first_test = next((at for at, run in enumerate(runs) if run.scopes[0].kind == "test"), 0)
    return runs[first_test:] if failed else runs


def safe_commands(command: str) -> list[str]:
    """Returns the commands that run each check of a line again."""
    return [run.command for run in runs_in(Ran(command)) if run.command]


def _is_harmless(word: str) -> bool:
    """Tells whether a word runs nothing, or only what lists files or packages."""
    inner = word.partition("$(")[2]
    if "`" in word or word == "$" or word.endswith("=$"):
        return word.startswith("'")
    return all(words[:2] in (["go", "list"], ["nproc"]) for words in steps(inner.rstrip('")')))


def _rewrites(word: str, tool: str) -> bool:
    return word.partition("=")[0] in REWRITING or tool in _REWRITING_IN.get(word, ())


def _stays(before: str, word: str, scope: RunScope) -> bool:
    """Tells options and this task from the other tasks of `make clean test deploy`."""
    takes_value = before in ("-C", "-f", "-j", "-p", "-pl", "-P", "-x", "--tests", "--filter", "-F", "--projects")
    is_option = word.startswith("-") or "=" in word or takes_value
    return is_option or word in ("run", "all") or word.rpartition(":")[2] == scope.task or word == scope.task
