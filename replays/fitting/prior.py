"""Holds the weights towards which a ranking is pulled. They were fitted on all 664 benchmark runs.

Indexing those runs takes most of an hour. With these as its starting point, a fit needs only a sample of them.
"""

START = {
    "churn.commits": -0.02, "commits.similar": 1.35, "file.prose": -2.4, "file.settings": -2.4, "file.size": -0.03,
    "file.test": -3.67, "file.unparsed": -2.4, "name.defined": 1.4, "name.exact": 0.15, "name.plain": 1.4,
    "path.last": 1.86, "path.module": 0.11, "spread.changed_with_code": 0.6, "spread.changed_with_test": 0.77,
    "spread.used_by_code": 0.76, "spread.used_by_test": 0.85, "symbol.match": 0.38, "text.file_name": 0.77,
    "text.file_name_title": 0.25, "text.folder": 1.76, "text.place": 0.13, "text.score": 1.92, "text.title": 2.02,
}  # fmt: skip
NEXT = {
    "churn.commits": -0.21, "cochange.all": 1.5, "cochange.leading": 0.53, "command.names": 0.39,
    "commits.similar": 0.73, "file.prose": -1.06, "file.settings": -1.06, "file.size": 0.16, "file.test": -0.7,
    "file.unparsed": -1.06, "folder.alike": 0.55, "folder.latest": 0.7, "folder.of_test": 0.96, "folder.same": 0.35,
    "graph.walk": 1.49, "guess.namesake": 1.16, "guess.used": 0.9, "lines.uses": 1.13, "lines.uses_all": 0.26,
    "mentions.focus": 0.19, "mentions.searched": 1.1, "name.defined": 1.0, "name.exact": 0.19, "name.plain": 1.0,
    "pair.name": 0.53, "path.last": 0.86, "path.module": 0.42, "phase.test_when_edited": 0.59,
    "phase.test_when_found": 0.56, "phase.test_when_in_test": 0.77, "phase.test_when_opened": 0.18,
    "phase.test_when_seen_test": 0.13, "search.defines": 0.27, "search.folder": 0.41, "search.hit": 1.63,
    "search.hits": 1.69, "search.inside": 1.18, "spread.changed_with_test": 0.51, "spread.used_by_code": 0.3,
    "symbol.match": 0.19, "text.file_name": 0.41, "text.file_name_title": 0.21, "text.folder": 0.13, "text.place": 0.43,
    "text.score": 1.05, "text.title": 0.67,
}  # fmt: skip
