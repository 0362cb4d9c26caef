"""Sessions folded from events written out by hand."""

from store.sessions.events import Edited, Ran, SymbolChange
from store.sessions.session import Session


def folded(*events):
    session = Session()
    for event in events:
        session.apply(event)
    return session


def edit(path, *keys, before="", digest="", change="modified"):
    return Edited(path, symbols=tuple(SymbolChange(key, change) for key in keys), before=before, digest=digest)


def failed(command, error="AssertionError", exit_code=1):
    return Ran(command, True, exit_code, error)


def passed(command):
    return Ran(command, False, 0)


class FixedDisk:
    """Files by content hash; any other path is absent."""

    def __init__(self, digests):
        self.digest = digests.get

    def tree_holding(self, path, digest):
        return ""

    def exists(self, path):
        return path.startswith("/") or self.digest(path) is not None

    def branch(self):
        return None

    def history(self, branch=""):
        return None

    def committed(self, paths):
        return None
