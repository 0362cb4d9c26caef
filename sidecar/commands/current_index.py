"""Opens a finished index for the commands that need a whole project."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import click

from sidecar.tools.framework.indexes import RefreshedOnce
from store.code.query.reader import IndexReader
from store.errors import SidecarError
from store.project import Project


@contextmanager
def current_index(project: Project, *, brief: bool = False) -> Iterator[IndexReader]:
    """Refreshes and opens the index. It refuses a half-built one, since a file cannot say that it is incomplete."""
    with closing(RefreshedOnce(project, brief=brief)) as index:
        if index.progress:
            raise SidecarError(f"Another process is still indexing ({index.progress}). Try again when it is done.")
        reader = index.fresh()
        if warning := reader.meta("warning"):
            click.echo(warning, err=True)
        yield reader
