"""Loads a language by its name in the table, and parses or extracts source with it.

A language's module is imported when it is first asked for, so a hook loads only the one that it needs.
"""

from functools import cache
from importlib import import_module

from tree_sitter import Tree

from store.code.contract.language import Language
from store.code.extraction.extract import extract_definitions, extract_facts
from store.code.extraction.parsing import parse_source
from store.code.model.facts import Facts
from store.code.model.graph import Definition
from store.code.model.languages import LANGUAGES


@cache
def load_language(name: str) -> Language:
    module, _, attribute = LANGUAGES[name].language.partition(":")
    language: Language = getattr(import_module(f"{__package__}.{module}"), attribute)
    return language


def parse(language: str, source: bytes) -> Tree:
    return parse_source(load_language(language), source)


def extract(language: str, source: bytes) -> Facts:
    return extract_facts(load_language(language), source)


def definitions(language: str, source: bytes) -> list[Definition]:
    return extract_definitions(load_language(language), source)
