"""Reads Vue and Svelte components as TypeScript. All but their scripts is blanked, so that lines stay true.

Of the markup, component tags and simple expressions stay too, as statements: they are what uses a script's names.
"""

import re
from functools import partial

from store.code.extraction.parsing import blanked
from store.code.languages.typescript import TYPESCRIPT

_SECTIONS = rb"""<!--.*?-->|<style\b.*?</style\s*>|<script\b(?:"[^"]*"|'[^']*'|[^>"'])*>(.*?)</script\s*>"""
_SIMPLE = rb"\s*([A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)*(?:\((?:[\w$.]+(?:, *[\w$.]+)*)?\))?)\s*"
_TAG = rb"<([A-Z]\w*)"
_VUE_USES = rb"""\s(?:[@:]|v-)[\w.:-]*="%b"|\{\{%b\}\}|%b""" % (_SIMPLE, _SIMPLE, _TAG)
_SVELTE_USES = rb"\{%b\}|%b" % (_SIMPLE, _TAG)


def _scripts(uses: bytes, source: bytes) -> bytes:
    kept, markup = bytearray(blanked(source)), bytearray(source)
    for section in re.finditer(_SECTIONS, source, re.DOTALL | re.IGNORECASE):
        markup[section.start() : section.end()] = blanked(section[0])
        if section[1]:
            _keep(kept, source, *section.span(1))
    for use in re.finditer(uses, bytes(markup)):
        _keep(kept, source, *use.span(use.lastindex or 0))
    return bytes(kept)


def _keep(kept: bytearray, source: bytes, start: int, end: int) -> None:
    kept[start:end] = source[start:end]
    if kept[end : end + 1] == b" ":
        kept[end] = ord(";")


VUE = TYPESCRIPT._replace(prepare=partial(_scripts, _VUE_USES))
SVELTE = TYPESCRIPT._replace(prepare=partial(_scripts, _SVELTE_USES))
