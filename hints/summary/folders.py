"""Writes paths in fewer tokens, by naming each folder once."""

from collections import Counter
from collections.abc import Iterable, Mapping

from hints.quoting import plain
from hints.wording import counted

MAX_PATH = 300
COUNTED_FOLDERS = 4


def path_text(path: str) -> str:
    return plain(path, MAX_PATH)


def by_folder(remarks: Mapping[str, str]) -> list[str]:
    """Writes `src/{a.py, b.py (new)}`, from paths and what to say after each."""
    folders: dict[str, list[str]] = {}
    for path, remark in remarks.items():
        folder, slash, name = path_text(path).rpartition("/")
        folders.setdefault(folder + slash, []).append(name + remark)
    return [
        f"{folder}{{{', '.join(names)}}}" if folder and names[1:] else folder + ", ".join(names)
        for folder, names in folders.items()
    ]


def folder_counts(paths: Iterable[str]) -> str:
    """Writes `30 files in src/a/, 4 files in docs/`, at the greatest depth that needs only a few folders."""
    folders = [path.split("/")[:-1] for path in paths]
    counts = Counter("." for _ in folders)
    for depth in range(1, max(map(len, folders), default=0) + 1):
        deeper = Counter("/".join(folder[:depth]) or "." for folder in folders)
        if len(deeper) > COUNTED_FOLDERS:
            break
        counts = deeper
    return ", ".join(f"{counted(count, 'file')} in {path_text(folder)}/" for folder, count in counts.most_common())
