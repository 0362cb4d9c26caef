import pytest

from store.code.index.indexer import Indexer
from store.code.model.words import terms
from store.code.query.reader import open_index
from tests.support.projects import make_project


class InterruptError(Exception):
    pass


def refresh(project, paths=None):
    with Indexer(project, workers=1) as indexer:
        return indexer.refresh(paths)


def index_until(project, stage, done):
    """A reader on an index that was stopped at this step."""

    def stop(progress):
        if progress[:2] == (stage, done):
            raise InterruptError

    with Indexer(project, workers=1) as indexer, pytest.raises(InterruptError):
        indexer.refresh(progress=stop)
    return open_index(project, strict=True)


def indexed(tmp_path, text, *, with_git=True):
    """A reader on a small project; `reader.project` is the project."""
    project = make_project(tmp_path, text, with_git=with_git)
    refresh(project)
    return open_index(project, strict=True)


def contents_of(project):
    """All that an index says, without its ids."""
    reader = open_index(project, strict=True)
    said = {}
    for file in reader.files():
        symbols = reader.symbols_in(file.path)
        said[file.path] = (
            file[1:],
            reader.file_links(file.path),
            [(symbol._replace(id=0, parent_id=0), reader.parameters(symbol)) for symbol in symbols],
            [(symbol.key, _without_ids(reader.outgoing(symbol))) for symbol in symbols],
        )
    loose = "SELECT path, line, loose.name, kind, missing_path, missing_key FROM loose JOIN files ON id = file_id"
    said["loose"] = sorted(reader.rows(loose), key=repr)
    words = sorted({term for path in reader.paths() for s in reader.symbols_in(path) for term in terms(s.name)})
    said["found files"] = sorted((path, round(score, 6)) for path, score in reader.search_files(words, 10_000))
    said["found symbols"] = sorted((s.qualified_name, round(n, 6)) for s, n in reader.search_symbols(words, 10_000))
    reader.close()
    return said


def rebuilt(project, home):
    """The same tree indexed from nothing."""
    other = project._replace(home=str(home))
    refresh(other)
    return other


def _without_ids(edges):
    return [(edge.symbol.file_path, edge.symbol.key, *edge[1:]) for edge in edges]
