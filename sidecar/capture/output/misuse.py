"""Tells from its output that a command never came to check anything: a typo, a missing tool or an empty selection."""

import re
from collections.abc import Iterable

_PHRASES = (
    "command not found", ": not found", "is not recognized", "missing script", "script not found",
    "no rule to make target", "no targets specified", "does not contain recipe", "no task named", "no such task",
    "don't know how to build task", "not found in root project", "unknown lifecycle phase", "unrecognized argument",
    "unrecognized option", "unrecognized command", "unknown option", "unknown command", "unknown flag",
    "unknown compiler option", "unknown shorthand flag", "unexpected argument", "invalid option", "bad option",
    "flag provided but not defined", "no such command", "no such option", "invalid choice", "usage:",
    "failed to spawn", "can't open file", "could not open input file", "file or directory not found",
    "error: not found: ", "no tests ran", "no tests found", "no test files found", "no tests to run",
    "did not match any", "matched no packages", "no packages to test", "no projects matched", "no workspaces found",
    "no files matching the pattern", "cannot find main module", "does not contain main module", "directory not found",
    "no go files in", "build constraints exclude all", "is not in std", "could not find `cargo.toml`",
    "could not read package.json", "no_importer_manifest", "err_pnpm_no_script", "unsupported_engine",
    "could not determine executable", "this is not the tsc command", "could not locate gemfile", "gemnotfound",
    "cannot load such file -- bundler", "can't load config", "couldn't find an eslint.config",
    "couldn't find a configuration file", "parallel golangci-lint is running", "are not trusted",
    "externally-managed", "named files must", "go.mod file not found", "no pom in this directory",
    "does not contain a gradle build", "error msb1003", "error msb1009", "error msb1011", "no rakefile found",
    "no justfile found", "could not find a composer.json", "not a cmake build directory",
    "no tests matching pattern", "environments not found", "e902 no such file",
    "no version is set", "cannot connect to the docker daemon",
)  # fmt: skip
_SURROUNDINGS = (
    "operation not permitted", "permission denied (os error", "dns error", "no such host", "could not resolve host",
    "no solution found when resolving", "run `bundle install`", "but your gemfile specified",
    "is already used, make sure", "could not resolve dependencies", "cannot find a tsconfig.json",
)  # fmt: skip
"""What a launcher says when the sandbox, the network or a missing package stops it."""
_PATTERNS = (
    r"(?m)^\S*python[\d.]*: no module named",
    r"(?m)^(?:\S*sh|\(eval\)|cd|env|stat)[: ].*"
    r"(?:no such file or directory|permission denied|no matches found|parse error)",
    r"cannot find (?:module|package) '(?![./~]|@/)",
    r"mise error no task",
)
_MISSING = r"not found|no such file|does not exist|(?:could not|cannot|can't) (?:find|read)|no [\w ]{1,20} named"


def is_misuse(text: str, commands: Iterable[str] = ()) -> bool:
    """Tells whether output says that nothing was checked. Ask only if it names no problem, as tests print anything."""
    said = text.lower()
    if any(phrase in said for phrase in _PHRASES + _SURROUNDINGS) or any(re.search(each, said) for each in _PATTERNS):
        return True
    arguments = [word.strip("'\"") for command in commands for word in command.lower().split()[1:]]
    return any(_misses_one_of(arguments, line) for line in said.split("\n") if re.search(_MISSING, line))


def _misses_one_of(arguments: list[str], line: str) -> bool:
    """Tells whether what a line says is missing is an argument of the command, quoted alone or at a path's end."""
    quoted = re.findall(r"""(?<!\w)['"`]([^\s'"`]+)['"`]""", line)
    return any(f"/{name}".endswith(f"/{word}") for name in quoted for word in arguments)
