"""Says what a source file or a test file is named for, so that the two can be paired."""

import posixpath
import re

from store.code.model.languages import FOLDER_STEMS, is_test
from store.code.model.words import terms

_TEST_AFFIX = r"^(?:unit)?tests?[_-]|^Test(?=[A-Z])|[._-](?:unit)?(?:test|spec)s?$|(?:Test|Spec)s?$"


def subject_words(path: str) -> list[str]:
    """Returns the words of what a file is named for: `url` and `map` for `test_url_map.py` or `url_map/tests.py`."""
    return terms(subject_of(path))


def subject_of(path: str) -> str:
    """Returns a file's name without its test marks, or its folder's where the name says nothing."""
    folder, name = posixpath.split(path)
    stem = name.rpartition(".")[0]
    if stem in FOLDER_STEMS or (stem == "tests" and is_test(f"{folder}/module.py")):
        stem = posixpath.basename(folder)
    return re.sub(_TEST_AFFIX, "", stem, count=1) or stem
