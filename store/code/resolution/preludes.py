"""Keeps each language's parsed prelude in the cache, so that resolving indexed files need not start a parser."""

import os
from contextlib import suppress
from functools import cache

from store.code.contract.language import LoadLanguage, read_resource
from store.code.model.facts import UNDECODABLE, VERSION, Facts, decode, encode
from store.code.model.text import content_digest
from store.code.resolution.workspace import parse_prelude
from store.project import PRIVATE


@cache
def kept_prelude(cache_dir: str, load_language: LoadLanguage, file: str) -> Facts:
    """Returns a prelude's facts. A copy that is half written or damaged fails its checksum, and is written again."""
    folder = os.path.join(cache_dir, "preludes")
    path = os.path.join(folder, f"{content_digest(read_resource(file).encode())}-{VERSION}")
    with suppress(OSError, *UNDECODABLE), open(path, "rb") as kept:
        return decode(kept.read())
    facts = parse_prelude(load_language, file)
    with suppress(OSError):
        os.makedirs(folder, PRIVATE, exist_ok=True)
        with open(path, "wb") as new:
            new.write(encode(facts))
    return facts
