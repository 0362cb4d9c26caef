"""Runs as the process that parses. Grammars are C code: one that crashes or hangs takes down only this."""

import faulthandler
import gc
import sys

from store.code.db.contents import Contents, pack_words
from store.code.extraction.skimming import skim_names
from store.code.index.screening import screen
from store.code.index.subprocesses import cap_memory, receive, send, yield_cpu
from store.code.languages.registry import extract, load_language
from store.code.model import limits
from store.code.model.facts import encode
from store.code.model.text import without_merge_markers
from store.code.model.words import bag_of_terms


def main(seconds: str, is_urgent: str = "") -> None:
    """Answers each batch of `ParseTask`s, which come without their paths, with their contents until the input ends."""
    if not is_urgent:
        yield_cpu()
    cap_memory()
    gc.set_threshold(200_000)  # Parsing makes many small objects and few cycles.
    while True:
        batch = receive(sys.stdin.buffer)
        # This watchdog is a C thread, so it fires even while a grammar holds the interpreter.
        faulthandler.dump_traceback_later(float(seconds), exit=True)
        replies = [tuple(_carry_out(*task)) for task in batch]
        faulthandler.cancel_dump_traceback_later()
        send(sys.stdout.buffer, replies)


def analyse(language: str, text: str, contents: Contents) -> Contents:
    """Adds a file's facts to its other contents, or the reason why it has none."""
    try:
        return contents._replace(facts=encode(extract(language, _parseable(text))))
    except Exception as error:  # noqa: BLE001 - whatever one file provokes, the others are still indexed
        reason = "nested too deeply" if isinstance(error, RecursionError) else limits.PARSER_FAILED
        return contents._replace(skipped=reason)


def _carry_out(language: str, data: bytes, wanted: str, words: bytes) -> Contents:
    text, lines, skipped = screen(language, data)
    if skipped:
        return Contents(lines, skipped)
    if wanted == "names":
        return Contents(lines, words=pack_words(" ".join(skim_names(load_language(language), _parseable(text)))))
    contents = Contents(lines, words=words or pack_words(bag_of_terms(text)))
    return analyse(language, text, contents) if language and wanted == "facts" else contents


def _parseable(text: str) -> bytes:
    return without_merge_markers(text).encode(errors="replace")
