"""Says what a file exports by default, which its importers may call by any name."""

from store.code.model.graph import Symbol
from store.code.model.languages import language_family
from store.code.query.reader import IndexReader

DEFAULT_EXPORT = "default"


def is_default_export(reader: IndexReader, symbol: Symbol) -> bool:
    file = reader.file(symbol.file_path) if language_family(symbol.file_path) == "javascript" else None
    facts = file and reader.facts_of(file.path, file.digest)
    if not facts:
        return False
    operation, label, *_ = facts.expressions[facts.entities[0].members.get(DEFAULT_EXPORT, 0)]
    return operation == "entity" and facts.definitions[max(0, facts.entities[label].definition)].key == symbol.key
