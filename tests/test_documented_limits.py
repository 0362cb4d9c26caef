"""Holds the manual's numbers to the constants. A phrase names each as `{NAME}`, under the module that defines it."""

from importlib import import_module
from pathlib import Path
from string import Formatter

import pytest

DOCS = Path(__file__).parents[1] / "docs"
PHRASES = """
check.md
    sidecar.check.sure.scene: sure findings takes up to {MAX_SECONDS} seconds
    sidecar.check.sure.watch: lists up to {MAX_MISFITS} places
    sidecar.hook.finishing: likely ones takes up to {SECONDS} seconds
    sidecar.check.baseline: reads up to {MAX_FILES} changed files
    sidecar.tools.prepare_change.uncommitted: `prepare_change` takes up to {SECONDS} seconds
findings.md
    sidecar.check.likely.leftovers.search: stand in more than {MAX_MATCHES} files
    sidecar.check.likely.companions.finder: the edits of {MAX_FILES} files are followed
views.md
    store.code.analysis.similar: `similar` stops after {MAX_SECONDS} seconds
    store.code.analysis.syntax: is stopped after {MAX_SECONDS} seconds
sessions.md
    sidecar.capture.prompts: a prompt over {MAX_PROMPT} characters
    sidecar.capture.answers: a message over {MAX_MESSAGE} characters
    sidecar.capture.activity: up to {MAX_HITS} files found
recovery.md
    hints.summary.compose: and {MAX_BYTES} bytes
troubleshooting.md
    sidecar.hook.process: runs for {DEADLINE_SECONDS} seconds
limits.md
    store.code.model.limits: stops at {MAX_FILES} files, or after {MAX_WALK_SECONDS} seconds
    store.code.model.limits: stops at {MAX_FILES_AT_HOME} files and
    store.code.model.limits: the first {MAX_TEXT_CHARACTERS} characters
    sidecar.check.likely.leftovers.search: | {MAX_EDITS} changed files,
    sidecar.check.likely.leftovers.search: and {MAX_READS} files read
    hints.leftovers.retired: {MAX_LINES} removed lines
    sidecar.check.likely.leftovers.old_names: {MAX_NAMES} old names with {MAX_PLACES} places
    sidecar.check.likely.leftovers.new_members: {MAX_SETS} extended enumerations
    sidecar.check.likely.leftovers.changed_types: {MAX_TYPES} changed types with {MAX_CALLS} calls
    sidecar.check.likely.leftovers.twins: {MAX_PATCHES} edits for twins
    sidecar.check.likely.unrun_tests: The last {MAX_CHANGED_FILES} changed files
    store.sessions.parts.commands: the last {MAX_TEST_RUNS} test commands
    store.sessions.parts.contracts: {MAX_OPEN} changes with broken uses
    sidecar.hook.finishing: {MAX_KEPT} likely findings
    sidecar.tools.prepare_change.tool: The users of {MAX_ROOTS} symbols
    sidecar.tools.prepare_change.tool: {MAX_SEARCHED} symbols are also searched for
    hints.impact.spread: of {MAX_FOLLOWED} at each further step until {ENOUGH} are
    sidecar.tools.understand.tool: gives {SIDE_LIST} callees
    sidecar.tools.explore.areas: {MAX_MATCHES} ranked matches
    store.code.search.literals: and {MAX_LITERALS} literals
    store.code.search.spellings: {MAX_FILES} files or {MAX_CHARACTERS} characters
    store.code.analysis.walks: stops after {MAX_VISITED} symbols
    store.code.analysis.use_graph: lists {MAX_OVERRIDES} overrides
    store.code.analysis.similar: more than {MAX_NODES} syntax nodes
    store.code.analysis.syntax: lists {MAX_NODES} nodes
    store.memory.recall.terms: first {MAX_WORDS} words of a query, within {MAX_QUESTION} characters
    store.sessions.parts.edits: {MAX_FILES} edited files with {MAX_SYMBOLS} symbols
    store.sessions.parts.files: {MAX_FILES} opened files
    store.sessions.parts.commands: {MAX_FAILURES} failing commands with {MAX_FAILURES} problems
    store.sessions.parts.todos: {MAX_TODOS} todos
    store.sessions.parts.rules: {MAX_RULES} rules
    store.sessions.parts.requests: {MAX_REQUESTS} requests
    store.sessions.parts.repository: and {MAX_COMMITS} commits
    sidecar.capture.disk.observer: {MAX_EDITS} edits, of which
    sidecar.capture.disk.sweep: {MAX_NEW_FILES} may be new files
    sidecar.hook.limit: | {MAX_BYTES} bytes
    hints.rules.standing: quotes {MOST_REMINDERS} rules
    sidecar.tools.framework.arguments: | {MAX_TEXT} characters
    sidecar.tools.prepare_change.proposal: {MAX_LENGTH} for `new_signature`
    sidecar.tools.outline.scope: {MAX_PATHS} paths for `outline`
    hints.leftovers.members: a list of {MAX_LINES} lines
    hints.leftovers.listings: with {MAX_MENTIONS} mentions in a file
    hints.leftovers.twins: an edit of over {MAX_REMOVED} lines
    store.code.search.question: first {MAX_WORDS} words of a question
    sidecar.tools.explore.tracebacks: {MAX_FRAMES} frames
    store.code.query.subfolders: has {MAX_SUBFOLDERS} parts
    sidecar.tools.outline.scope: the {WALKED_FILES} most used files
    sidecar.capture.shell.runs: last {MAX_RUNS} runs
    sidecar.capture.shell.viewing: {MAX_FILES} files that it prints
    sidecar.capture.shell.syntax: {MAX_PIPELINES} pipelines and {MAX_LOOP_VALUES} rounds
    sidecar.capture.shell.reading: {MAX_COMMAND} characters of it
    sidecar.capture.output.cleaning: first {HEAD} and the last {TAIL} characters
    sidecar.capture.actions: up to {MAX_TODOS} entries
    hints.untested: last {CHECKED_FILES} edited files are looked at
    store.sessions.parts.edits: {MAX_REVERTS} edits that were taken back
    store.sessions.parts.repository: {MAX_BRANCHES} branches and {MAX_REFERENCES} pull requests
    store.sessions.prose.directives: sentence of over {LONGEST_RULE} characters
    store.sessions.storage.peers: last {RECENT_EDITS} editing calls
    sidecar.peers.shared_files: {MOST_CHECKED} files of one call
    sidecar.peers.other_trees: trees the last {RECENT_FILES} edited files
    store.memory.notebook: latest {MOST_READ} notes
    sidecar.tools.past.code: followed to {MAX_NAMESAKES} namesakes
    store.memory.recall.changes: through {MAX_NAMES} earlier names
    store.code.resolution.values: follows {MAX_VALUES} possible values
    sidecar.tools.explore.areas: last {MAX_CHARACTERS} characters of a text
    store.code.extraction.describing: {MAX_SIGNATURE} characters of a signature
    store.code.extraction.signatures: {MAX_TYPE} of a type
    store.code.extraction.comments: {MAX_DOC} of a doc comment
    store.code.extraction.names: last {_MAX_BINDINGS} assignments
    store.code.extraction.readers: first {MAX_TUPLE} items
    store.code.extraction.passing: from {MAX_PASSED} arguments
    store.code.languages.typescript: first {_MAX_MEMBERS} members
    store.code.resolution.inference: more than {MAX_DECLARERS} types
    store.code.model.words: word of over {MAX_IDENTIFIER} characters
    store.code.routing.paths: has {MAX_PATHS} paths
    store.code.routing.sources: through {MAX_DEPTH} others
"""


def phrases_by_page():
    pages = {}
    for line in PHRASES.strip().splitlines():
        if line.startswith(" "):
            pages[next(reversed(pages))].append(line.strip().split(": ", 1))
        else:
            pages[line] = []
    return pages


def filled(module_name, phrase):
    module = import_module(module_name)
    names = [name for _, name, _, _ in Formatter().parse(phrase) if name]
    return phrase.format_map({name: f"{getattr(module, name):,}".removesuffix(".0") for name in names})


@pytest.mark.parametrize("page", phrases_by_page())
def test_the_manual_gives_each_limit_as_the_code_has_it(page):
    text = " ".join((DOCS / page).read_text("utf-8").split())
    phrases = [filled(*each) for each in phrases_by_page()[page]]
    assert [phrase for phrase in phrases if f" {phrase}" not in text] == []
