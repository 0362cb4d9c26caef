"""Implements `sidecar memory`, which lets a person read and change a repository's notes."""

import json
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import get_args

import click

from hints.notes import matching
from hints.situation import NO_SOURCES
from hints.wording import counted
from sidecar.clients.table import all_clients
from sidecar.commands import note_import
from sidecar.commands.note_listing import as_markdown, as_record, as_text, by_kind
from sidecar.commands.options import FOLDER, ROOT_HELP
from sidecar.commands.output import written
from store.code.query.reader import open_index
from store.errors import SidecarError
from store.memory import writing
from store.memory.exchange import as_lines
from store.memory.importing import take_in
from store.memory.model import Anchor, Note, WrittenKind
from store.memory.notebook import Notebook
from store.project import Project, find_project
from store.sessions.storage.journal import Journal

KINDS = click.Choice(get_args(WrittenKind))
ANY_SHARED_WORD = 1e-9

_root = click.option("--root", type=FOLDER, help=ROOT_HELP)
_all = click.option("--all", "retired", is_flag=True, help="Include retired and replaced notes.")
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_about = click.option("--about", help="A file, folder or symbol. `.` is the whole project.")


@click.group(invoke_without_command=True)
@_root
@_all
@_json
@click.pass_context
def memory(context: click.Context, root: str | None, retired: bool, as_json: bool) -> None:
    """List, search, edit, rate, export and import the notes kept between sessions."""
    if context.invoked_subcommand is None:
        context.forward(list_notes)


@memory.command("list")
@_root
@_all
@_json
def list_notes(root: str | None, retired: bool, as_json: bool) -> None:
    """List the notes. This is the default."""
    notes = _all_notes(_project(root))
    shown = by_kind([note for note in notes if retired or not note.is_retired])
    _show(shown, as_json, "No notes. An agent keeps one with `remember`, and you can with `sidecar memory add`.")
    if len(shown) < len(notes) and not as_json:
        click.echo(f"Not shown: {counted(len(notes) - len(shown), 'retired note')}; use --all.")


@memory.command()
@click.argument("words", nargs=-1, required=True)
@_root
@_all
@_json
def search(words: Sequence[str], root: str | None, retired: bool, as_json: bool) -> None:
    """Find notes by their words, file or symbol."""
    query = " ".join(words)
    notes = [note for note in _all_notes(_project(root)) if retired or not note.is_retired]
    literal = [note for note in notes if query.lower() in _searched_text(note)]
    found = {note.id: note for note in literal + matching(query, notes, ANY_SHARED_WORD)}
    _show(list(found.values()), as_json, f"No note matches {query!r}.")


@memory.command()
@click.argument("text")
@click.option("--kind", type=KINDS, help="A lesson, unless it replaces a note of another kind.")
@_about
@click.option("--replaces", default="", metavar="ID", help="The note that this one supersedes.")
@_root
def add(text: str, kind: WrittenKind | None, about: str | None, replaces: str, root: str | None) -> None:
    """Keep a note of your own."""
    project = _project(root)
    draft = writing.NoteDraft(text, kind, _anchor(project, about or ""), "user", time.time(), replaces=replaces)
    with _notebook(project) as notebook:
        kept = writing.save(notebook, draft)
    click.echo(f"{'Merged into' if kept.merged else 'Kept as'}:\n{as_text([kept.note])}")
    if kept.conflicting:
        click.echo(f"It may conflict with these. To supersede one, add --replaces ID.\n{as_text(kept.conflicting)}")


@memory.command()
@click.argument("note_id", metavar="ID")
@click.argument("text", required=False)
@click.option("--kind", type=KINDS)
@_about
@_root
def edit(note_id: str, text: str | None, kind: WrittenKind | None, about: str | None, root: str | None) -> None:
    """Change a note; with nothing else given, in your editor. It then counts as checked against today's code."""
    project = _project(root)
    with _notebook(project) as notebook:
        old = notebook.note(note_id)
        if text is None and kind is None and about is None:
            text = _edited(old.text)
        anchor = writing.fresh_anchor(project, old) if about is None else _anchor(project, about)
        draft = writing.NoteDraft(old.text if text is None else text, kind, anchor, "user", time.time())
        click.echo(as_text([writing.edit(notebook, old, draft)]))


@memory.command()
@click.argument("note_id", metavar="ID")
@click.argument("rating", type=click.Choice(["helpful", "unhelpful"]))
@_root
def rate(note_id: str, rating: str, root: str | None) -> None:
    """Raise or lower a note's confidence."""
    with _notebook(_project(root)) as notebook:
        click.echo(as_text([writing.rate(notebook, notebook.note(note_id), helpful=rating == "helpful")]))


@memory.command()
@click.option("-o", "--output", type=click.Path(dir_okay=False), default="-", help="Write to this file.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["markdown", "jsonl"], case_sensitive=False),
    default="markdown",
    help="Markdown is the default, and is for reading. JSON lines are for `sidecar memory import`.",
)
@_root
@_all
def export(output: str, form: str, root: str | None, retired: bool) -> None:
    """Print the notes, to be read or taken elsewhere."""
    project = _project(root)
    notes = [note for note in _all_notes(project) if retired or not note.is_retired]
    instruction_files = {name.lower() for client in all_clients() for name in client.instruction_files}
    if (name := os.path.basename(output)).lower() in instruction_files:
        raise SidecarError(f"{name} is yours, and is never written by us. Export elsewhere and copy from there.")
    with written(output) as file:
        file.write(as_lines(project, notes) if form == "jsonl" else as_markdown(notes, os.path.basename(project.root)))
    if form == "markdown" and name.lower().endswith((".jsonl", ".json", ".ndjson")):
        click.echo(f"{name} holds Markdown. For a file that can be imported, add --format jsonl.", err=True)


@memory.command("import")
@click.argument("file")
@_root
def import_notes(file: str, root: str | None) -> None:
    """Add the notes that `export --format jsonl` wrote to FILE, or `-` for standard input. Yours stay as they are."""
    project = _project(root)
    lines = note_import.lines_of(project, file, time.time())
    with _notebook(project) as notebook:
        outcomes = take_in(notebook, [line for line in lines if not line.is_retired])
    click.echo(note_import.report(lines, outcomes))


def _edited(text: str) -> str | None:
    """Lets the user edit a text. Without a terminal only a chosen editor is tried: the fallback would wait for ever."""
    if not (sys.stdin.isatty() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise SidecarError("There is no terminal for an editor. Give the new text: `sidecar memory edit ID TEXT`.")
    return click.edit(text)


def _project(root: str | None) -> Project:
    """Finds the project. `--root` may stand before the subcommand or after it."""
    parent = click.get_current_context().parent
    return find_project(root or (parent and parent.params.get("root")) or ".")


@contextmanager
def _notebook(project: Project) -> Iterator[Notebook]:
    with Journal(project, writing.WRITER_BUSY_TIMEOUT_SECONDS) as journal, closing(open_index(project)) as code:
        yield Notebook(journal, code)


def _all_notes(project: Project) -> list[Note]:
    """Loads every note. Code that seems gone may have moved to a file that the index does not know yet."""
    if not os.path.exists(project.journal_path):
        return []
    with _notebook(project) as notebook:
        notes = notebook.everything()
        if any(note.state == "gone" and not note.replaced_by for note in notes):
            _refresh_index(project)
            return notebook.everything()
    return notes


def _anchor(project: Project, about: str) -> Anchor | None:
    """Finds the code that a note is about. A path is taken from the working directory, as a shell completes it."""
    from sidecar.tools.framework.context import ToolContext
    from sidecar.tools.remember import find_anchor
    from store.sessions.events import SessionKey
    from store.sessions.session import Session
    from store.settings import Settings

    if about in ("", "."):
        return None
    if os.path.exists(about) and project.relative(about, os.getcwd()):
        about = os.path.abspath(about)
    else:
        _refresh_index(project)
    with closing(open_index(project)) as code:
        anchor, ambiguity = find_anchor(
            ToolContext(project, code, Session(), SessionKey(""), Settings(), NO_SOURCES, 0), about
        )
    if ambiguity:
        click.echo(f"{ambiguity}. Write path::name for another.", err=True)
    return anchor


def _refresh_index(project: Project) -> None:
    from sidecar.commands.index import progress_bar
    from sidecar.tools.framework.indexes import announce_wait
    from store.code.index.indexer import Indexer

    with Indexer(project, on_wait=announce_wait) as indexer, progress_bar() as on_progress:
        indexer.refresh(progress=on_progress)


def _searched_text(note: Note) -> str:
    return " ".join([note.text, note.location.name if note.location else "", *note.files]).lower()


def _show(notes: Sequence[Note], as_json: bool, when_none: str) -> None:
    click.echo(json.dumps([as_record(note) for note in notes]) if as_json else as_text(notes) or when_none)
