"""Runs as the process that parses. Grammars are C code: one that crashes or hangs takes down only this."""

import faulthandler
import gc
import sys

from store.code.db.contents import Contents, pack_words
from store.code.index.subprocesses import cap_memory, receive, send, yield_cpu
from store.code.languages.registry import extract
from store.code.model import limits
from store.code.model.facts import encode
from store.code.model.text import decode_source, is_binary, without_merge_markers
from store.code.model.words import bag_of_terms


def main(seconds: str) -> None:
    """Answers each batch of (language, bytes) with their contents, until the input ends."""
    yield_cpu()
    cap_memory()
    gc.set_threshold(200_000)  # Parsing makes many small objects and few cycles.
    while True:
        batch = receive(sys.stdin.buffer)
        # This watchdog is a C thread, so it fires even while a grammar holds the interpreter.
        faulthandler.dump_traceback_later(float(seconds), exit=True)
        replies = [tuple(analyse(language, data)) for language, data in batch]
        faulthandler.cancel_dump_traceback_later()
        send(sys.stdout.buffer, replies)


def analyse(language: str, data: bytes) -> Contents:
    if is_binary(data):
        return Contents(skipped="binary")
    text = decode_source(data)
    lines = text.count("\n") + (not text.endswith("\n") and bool(text))
    if reason := limits.skipped_by_text(text, language):
        return Contents(lines, reason)
    if not language:
        return Contents(lines, words=pack_words(bag_of_terms(text[: limits.MAX_TEXT_CHARACTERS])))
    words = pack_words(bag_of_terms(text))
    try:
        found = extract(language, without_merge_markers(text).encode(errors="replace"))
    except Exception as error:  # noqa: BLE001 - whatever one file provokes, the others are still indexed
        reason = "nested too deeply" if isinstance(error, RecursionError) else limits.PARSER_FAILED
        return Contents(lines, reason, words=words)
    return Contents(lines, facts=encode(found), words=words)
