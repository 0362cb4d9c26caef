from store.code.index.indexer import Indexer
from store.code.reader import open_index
from tests.support.projects import make_project


def refresh(project, paths=None):
    with Indexer(project, workers=1) as indexer:
        return indexer.refresh(paths)


def indexed(tmp_path, text, *, with_git=True):
    """A reader on a small project; `reader.project` is the project."""
    project = make_project(tmp_path, text, with_git=with_git)
    refresh(project)
    return open_index(project, strict=True)
