"""Keeps the public path of the table of languages. Its rows are defined, and added, in `model/languages.py`."""

from store.code.languages.registry import load_language
from store.code.model.languages import C_HEADERS, LANGUAGES, TEST_FOLDERS, Row, is_manifest, is_test, language_of

__all__ = ["C_HEADERS", "LANGUAGES", "TEST_FOLDERS", "Row", "is_manifest", "is_test", "language_of", "load_language"]
