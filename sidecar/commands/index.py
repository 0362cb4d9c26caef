"""Implements `sidecar index`, which builds or refreshes the index in the foreground, and says what it holds."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

import click

from sidecar.commands.options import root_option
from sidecar.tools.framework.indexes import announce_wait
from store.code.index.indexer import Indexer
from store.code.index.progress import OnProgress, Progress
from store.code.query.reader import open_index
from store.code.query.statistics import Statistics, statistics
from store.project import find_project
from store.settings import load_settings


@click.command()
@root_option
@click.option("--json", "as_json", is_flag=True, help="Print the counts as JSON.")
def index(root: str, as_json: bool) -> None:
    """Build or refresh the index. The server does this by itself."""
    project = find_project(root)
    with Indexer(project, on_wait=announce_wait) as indexer, progress_bar() as on_progress:
        refreshed = indexer.refresh(progress=on_progress)
        if model := load_settings(project).embedding_model:
            from store.code.search.vectors import build_vectors

            build_vectors(project, model, on_progress)
    with closing(open_index(project, strict=True)) as reader:
        counts = statistics(reader)
    if as_json:
        click.echo(json.dumps({"root": project.root, **refreshed._asdict(), **counts._asdict()}))
    else:
        click.echo(f"{project.root}: {refreshed.changed:,} files changed, {refreshed.parsed:,} parsed")
        click.echo("\n".join(_describe(counts)))


@contextmanager
def progress_bar() -> Iterator[OnProgress | None]:
    """Shows progress on a terminal's standard error, and only once there is work to show."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.MofNCompleteColumn()
    bar = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)
    task = bar.add_task("")

    def show(now: Progress) -> None:
        bar.update(task, description=now.stage, completed=now.done, total=now.total or None)
        bar.start()

    try:
        yield show
    finally:
        bar.stop()


def _describe(counts: Statistics) -> Iterator[str]:
    yield f"{counts.files:,} files, {counts.symbols:,} symbols, {counts.edges:,} edges"
    for label, tally in (("Parsed", counts.languages), ("Skipped", counts.skipped)):
        if tally:
            yield f"{label}: " + ", ".join(f"{count:,} {name}" for name, count in tally.items())
    if counts.imports:
        share = counts.unresolved_imports / counts.imports
        unresolved = f"{counts.unresolved_imports:,} of {counts.imports:,} unresolved"
        yield f"Imports within the project: {unresolved} ({share:.1%})"
    if counts.warning:
        yield counts.warning
