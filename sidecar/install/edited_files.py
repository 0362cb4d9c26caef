"""Changes a text file of the user's in memory, and saves it in one step.

Saving keeps the file's encoding, permissions and links, and refuses to overwrite what someone else wrote meanwhile.
"""

import codecs
import os
import stat
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from store.errors import SidecarError

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be", b"": "utf-8"}


class UserFile:
    """A file's text as it is to be saved. A file that does not exist reads as empty."""

    def __init__(self, path: str) -> None:
        self.path = Path(path)
        self.changes: list[str] = []
        """What was done, for people. It quotes only what we add or remove: the rest may hold secrets."""
        self._saved = self._read()
        self.byte_order_mark = mark = next(mark for mark in _MARKS if self._saved.startswith(mark))
        try:
            self.text = self._saved[len(mark) :].decode(_MARKS[mark], "surrogateescape")
        except ValueError as error:
            raise self.refusal(f"it does not parse ({error})") from error

    @property
    def is_blank(self) -> bool:
        return self.text.strip() in ("", "{}")

    def refusal(self, cause: str) -> SidecarError:
        return SidecarError(f"{self.path} was left alone: {cause}. Mend it and run this again.")

    def stage(self, new_mode: int, cleanup: ExitStack) -> Path:
        """Writes the text to a draft beside the file, and returns the draft's path."""
        target = self.path.resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise self.refusal("it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(prefix=f".{target.name}.", dir=target.parent)
        draft = Path(name)
        cleanup.callback(draft.unlink, missing_ok=True)
        with open(descriptor, "wb") as file:
            file.write(self.byte_order_mark + self.text.encode(_MARKS[self.byte_order_mark], "surrogateescape"))
            file.flush()
            os.fsync(descriptor)
        draft.chmod(stat.S_IMODE(target.stat().st_mode) if target.exists() else new_mode)
        if self._read() != self._saved:
            raise SidecarError(f"{self.path} changed while it was being edited, and was left alone. Run this again.")
        return draft

    def _read(self) -> bytes:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise self.refusal(f"it cannot be read ({error.strerror})") from error


def save_all(files: Sequence[UserFile], new_mode: int) -> None:
    """Saves the files. Every draft is written before any is moved, so that a full disk changes none of them."""
    with ExitStack() as cleanup:
        try:
            staged = [(file.stage(new_mode, cleanup), file.path.resolve()) for file in files]
            for draft, target in staged:
                os.replace(draft, target)
        except OSError as error:
            names = " and ".join(str(file.path) for file in files)
            raise SidecarError(f"Cannot write {names}: {error.strerror}. Mend that and run this again.") from error
