"""Turns file contents, as people save them, into the one form that everything else reads."""

import codecs
import os
import re
import sys

from store.hashing import sha1_hex

SNIFF_BYTES = 8192
HAS_CHANGE_TIME = sys.platform != "win32"
"""On Windows, `st_ctime` is when the file was created."""
# UTF-32 comes first because its little-endian mark begins with UTF-16's.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def content_digest(data: bytes) -> str:
    """Computes Git's blob id, so that a commit's files are known without reading them."""
    return sha1_hex(b"blob %d\0" % len(data) + data)


def file_stamp(status: os.stat_result) -> str:
    """Returns a stamp that differs whenever the contents may.

    The change time catches tools that restore the modification time.
    """
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def stamp_time(stamp: str) -> float:
    """Reads from a stamp when its file last changed. A file that was stamped too soon to be trusted gives 0."""
    rest, _, changed = stamp.rpartition(":")
    if not changed.isdigit():
        return 0.0
    return (int(changed) if HAS_CHANGE_TIME else max(int(changed), int(rest.rpartition(":")[2] or 0))) / 1e9


def change_time(status: os.stat_result) -> float:
    """Returns when a file was last written, copied or moved. Windows does not say when it was moved."""
    return status.st_ctime if HAS_CHANGE_TIME else max(status.st_ctime, status.st_mtime)


def latest_change_time(path: str) -> float:
    """Returns the latest time at which a file may have changed. On Windows, only its folder's time shows a move."""
    changed = change_time(os.lstat(path))
    return changed if HAS_CHANGE_TIME else max(changed, os.stat(os.path.dirname(path)).st_mtime)


def shortened(text: str, most: int) -> str:
    """Keeps a text within so many characters, the last of which marks a cut."""
    return text if len(text) <= most else text[: most - 1] + "…"


def decode_source(data: bytes) -> str:
    """Decodes to text without a byte-order mark and with `\\n` line ends.

    It never fails, and keeps every line's number.
    """
    wide = _wide_encoding(data)
    text = data.decode(wide, "replace") if wide else _decode_narrow(data.removeprefix(codecs.BOM_UTF8))
    if "\r" in text:
        text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return text


def decode_code(language: str, data: bytes) -> str:
    """Does what `decode_source` does, and gives a notebook's code in the place of its JSON."""
    text = decode_source(data)
    if language != "python" or not text[:100].lstrip().startswith("{") or '"cells"' not in text:
        return text
    from store.code.model.notebooks import notebook_code

    return notebook_code(without_merge_markers(text))


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:SNIFF_BYTES] and not _wide_encoding(data)


def without_merge_markers(text: str) -> str:
    """Keeps our side of each conflict and blanks the rest, so that the file parses and no line moves."""
    if "<<<<<<< " not in text:
        return text

    def ours(conflict: re.Match[str]) -> str:
        return "\n" + conflict[1] + "\n" * conflict[2].count("\n")

    other_line = r"(?:(?![<>]{7} ).*\n)"
    return re.sub(rf"(?m)^<{{7}} .*\n((?:(?![<|=]{{7}}).*\n)*)([|=]{{7}}.*\n{other_line}*>{{7}} .*)", ours, text)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 source shows as a zero in nearly every second byte and in none of the others.
    head = data[:256]
    for encoding, high, low in (("utf-16-le", head[1::2], head[::2]), ("utf-16-be", head[::2], head[1::2])):
        if len(high) > 1 and high.count(0) > 0.8 * len(high) and 0 not in low:
            return encoding
    return None


def _decode_narrow(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        pass
    if declared := re.match(rb"(?:.*\n)?\s*#.*?coding[:=]\s*([\w.-]+)", data[:400]):
        try:
            return data.decode(declared[1].decode())
        except (LookupError, ValueError):
            pass
    lenient = data.decode(errors="replace")
    damaged = lenient.count("\ufffd")
    mostly_utf8 = len(data) - len(lenient) > damaged
    return lenient if mostly_utf8 else data.decode("cp1252", "replace")
