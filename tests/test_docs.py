"""Holds the manual to the repository: what it links to or names exists, and the code map leaves out no package."""

import re
from importlib import import_module
from pathlib import Path

import click
import pytest

from replays.cli import main as replay_program
from sidecar.cli import main as sidecar_program

ROOT = Path(__file__).parents[1]
TOP_PACKAGES = ("store", "hints", "sidecar", "replays")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
COMMAND_LINE = re.compile(r"(?m)(?:`|^(?:\$ )?)(sidecar|sidecar-replay) ([^`#|\n]+)")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def prose(page: Path) -> str:
    """The page without its code blocks, whose headings and paths belong to examples."""
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub gives the page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)$", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each link that stays in the repository."""
    targets = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [((page.parent / path).resolve() if path else page.resolve(), anchor) for path, anchor in targets]


def code_map() -> set[str]:
    """The paths in the first column of the code map, each joined to the folder that heads its table."""
    section = prose(ROOT / "docs/architecture.md").partition("\n## Code map\n")[2].partition("\n## ")[0]
    paths = set()
    for table in re.findall(r"(?m)(?:^\|.*\n)+", section):
        [folder], _, *rows = (re.findall(r"`([^`]+)`", row.split("|")[1]) for row in table.splitlines())
        paths |= {folder, *(folder + name for row in rows for name in row)}
    return paths


def unknown_flags(text: str) -> list[str]:
    """Each flag that the text gives to one of our commands, and that the command does not take."""
    unknown = []
    for program, rest in re.findall(
        r"(?m)(?:`|^(?:\$ )?)(sidecar|sidecar-replay) ([^`#|\n]+)", text.replace("\\\n", "")
    ):
        command = sidecar_program if program == "sidecar" else replay_program
        line = rest.partition(" -- ")[0]
        for word in line.split():
            if isinstance(command, click.Group):
                command = command.get_command(click.Context(command), word) or command
        known = {"--help", *(flag for each in command.params for flag in (*each.opts, *each.secondary_opts))}
        unknown += [f"{program} {rest}: {flag}" for flag in re.findall(r"--[a-z][\w-]*", line) if flag not in known]
    return unknown


@each_page
def test_commands_in_the_manual_take_the_flags_that_they_are_given(page):
    assert unknown_flags(page.read_text("utf-8")) == []


def test_commands_that_messages_recommend_take_the_flags_that_they_are_given():
    sources = [file for package in TOP_PACKAGES for file in (ROOT / package).rglob("*.py")]
    assert [flag for file in sources for flag in unknown_flags(file.read_text("utf-8"))] == []


@each_page
def test_links_lead_to_files_and_headings_that_exist(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_every_page_can_be_reached_from_the_readme():
    reached = [PAGES[0].resolve()]
    for page in reached:
        reached += {file for file, _ in links(page) if file.suffix == ".md" and file not in reached}
    assert set(reached) == {page.resolve() for page in PAGES}


@each_page
def test_source_paths_in_the_manual_exist(page):
    folders = "|".join((*TOP_PACKAGES, "packaging", "docs", "tests"))
    named = re.findall(rf"`((?:{folders})/[\w./-]*)`", prose(page))
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_pages_that_the_source_names_exist():
    sources = [file for package in TOP_PACKAGES for file in (ROOT / package).rglob("*.py")]
    named = {page for file in sources for page in re.findall(r"\bdocs/[\w/-]+\.md", file.read_text("utf-8"))}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []


def test_the_code_map_names_only_what_exists():
    assert [path for path in code_map() if not (ROOT / path).exists()] == []


def test_the_code_map_lists_every_package():
    files = [file for package in TOP_PACKAGES for file in (ROOT / package).rglob("*.py")]
    packages = {f"{file.parent.relative_to(ROOT).as_posix()}/" for file in files}
    assert sorted(packages - code_map()) == [], "Add a row to the code map in docs/architecture.md."


def test_the_public_python_names_can_be_imported():
    rows = re.findall(r"(?m)^\| `([\w.]+)` \|(.*)\|$", prose(ROOT / "docs/compatibility.md"))
    assert rows
    for module_name, names in rows:
        module = import_module(module_name)
        assert [name for name in re.findall(r"`(\w+)`", names) if not hasattr(module, name)] == []
