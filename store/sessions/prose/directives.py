"""Tells which of the sentences that a user typed surely bind later work, which may, and which take a rule back.

It errs towards claiming less: a sentence that is not called a rule is still quoted among the requests.
"""

import re
from collections.abc import Iterator

from store.records import NamedTuple
from store.sessions.prose import cues, sentences
from store.sessions.prose.cues import has

LASTING, FIRM, MILD = 3, 2, 1
"""A rule that is said to last; a prohibition or a standing order; a possible preference, which is no rule."""
LONGEST_RULE = 400
"""A longer sentence says several things, and cannot be shortened safely."""
TERSE = 90
"""A demand of more characters than this is mostly a part of the task's description."""
LONG_PASSAGE = 1200
OPENING = 60
MOST_JUDGED = 150
"""Sentences at each end of a passage. Between them a hook has time only for those that start in the plainest way."""
_PLAINEST = ("never", "always", "don't", "do not", "from now on", "不要")


class Sentence(NamedTuple):
    text: str
    strength: int
    """0 for one that states no wish."""
    rule: str = ""
    """The words to quote if it is a rule or changes one: without a list's marker, with any heading that governs it."""
    withdraws: bool = False
    """It says outright that something said earlier no longer holds."""
    permits: bool = False
    """It allows something, which matters if a rule is about the same thing."""
    outlasts: bool = False
    """It is a rule that says that it holds beyond this session."""
    is_passing: bool = False
    """It limits itself to the present work."""


def read_typed(text: str) -> Iterator[Sentence]:
    """Judges each sentence of a passage that the user typed."""
    heading, lines = "", sentences.typed_lines(text)
    total, position, handed_over = sum(map(len, lines)), 0, 0
    for number, line in enumerate(lines):
        is_item = line[0] != sentences.without_marker(line[0])
        heading = heading if is_item else ""
        for whole in line:
            sentence = sentences.without_marker(whole)
            position += 1
            if ":" in sentence and _hands_over(sentence):
                handed_over = number + 1 + sentence.endswith(":")
            is_skipped = MOST_JUDGED < position <= total - MOST_JUDGED and not sentence.lower().startswith(_PLAINEST)
            if is_skipped or number < handed_over:
                yield Sentence(whole, 0)
                continue
            words = cues.marked(sentence[: 4 * LONGEST_RULE])
            if sentence.endswith(":") or sentence.startswith("#"):
                heading = sentence.lstrip("# ") if has(words, cues.HEADINGS + cues.GOVERNING_HEADINGS) else ""
                yield Sentence(whole, MILD if has(words, cues.WISHES) else 0)
            elif heading:
                above = cues.marked(heading)
                rule = f"{heading} {sentence}" if has(above, cues.GOVERNING_HEADINGS) else sentence
                yield Sentence(whole, LASTING, rule, outlasts=_outlasts(rule, f"{above}{words}"))
            else:
                yield _judged(whole, sentence, words, is_in_long_passage=len(text) > LONG_PASSAGE)


def _hands_over(sentence: str) -> bool:
    """Tells whether the rest of the line, or else the next line, is a text that the user only mentions."""
    lead, colon, _ = f"{sentence[:LONGEST_RULE]} ".partition(": ")
    words = cues.marked(lead) if colon else ""
    return has(words, cues.HANDING_OVER) and not has(words, cues.LASTING + cues.BANS + cues.OUTLASTING)


def _judged(whole: str, sentence: str, words: str, *, is_in_long_passage: bool) -> Sentence:
    if sentence.endswith(("?", "？")) and not has(words, cues.POLITE_BANS):
        is_asked_rule = has(words, cues.OUTLASTING) and words.startswith((" ^ > can ", " ^ > could ", " ^ > from "))
        if not is_asked_rule:
            return Sentence(whole, 0)
    main = cues.main_clauses(words)
    strength = _strength(sentence, main, is_in_long_passage) if len(sentence) <= LONGEST_RULE else 0
    if not strength and (has(words, cues.WISHES) or has(sentence, cues.UNSPACED_WISHES + cues.UNSPACED_BANS)):
        strength = MILD
    withdraws = has(words, cues.WITHDRAWALS)
    permits = has(words, cues.PERMISSIONS) and len(sentence) <= LONGEST_RULE
    outlasts = strength >= FIRM and not withdraws and _outlasts(sentence, main) and not has(words, cues.PASSING)
    return Sentence(whole, strength, sentence, withdraws, permits, outlasts, has(words, cues.PASSING))


def _strength(sentence: str, words: str, is_in_long_passage: bool) -> int:
    """Returns the strength of a sentence that is surely a rule, and 0 for any other."""
    if has(words, cues.THIS_TURN) or has(words, cues.SUPPOSING + cues.ASKING) or " never mind " in words:
        return 0
    if len(sentence) <= TERSE // 3 and has(words, cues.OBJECTING):
        return 0
    if len(sentence) > LONGEST_RULE // 2 and not _opens_with(
        words, cues.LASTING + cues.BANS + cues.OUTLASTING + cues.EVERY_TIME
    ):
        return 0
    if has(words, cues.LASTING) or _says_from_now_on(sentence, words):
        return LASTING
    if has(words, cues.BANS + cues.POLITE_BANS) or _is_foreign_ban(sentence, words):
        return FIRM
    if has(words, (" > leave ", " > keep ")) and has(words, (" alone ", " untouched ", " unchanged ")):
        return FIRM
    if has(words, cues.ORDERS) and has(words, cues.EVERY_TIME + cues.PROJECT_WIDE[:5]) and " > update " not in words:
        return FIRM
    if has(words, cues.PROJECT_WIDE) and has(words, (" we use ", " we always ", " we never ", " we don't ", " must ")):
        return FIRM
    if is_in_long_passage:
        return 0
    is_terse = len(sentence) <= TERSE
    is_choice = is_terse and words.startswith(" ^ > use ") and has(words, (" > not ", " > never "))
    is_choice |= " > not " in words and bool(re.fullmatch(r" \^ > [a-z]{3,}s > not [a-z]+s \$ ", words))
    return (
        FIRM
        if is_choice
        or " MUST " in sentence
        or (is_terse and has(words, cues.DEMANDS + cues.CONVENTIONS))
        or _is_bare_ban(words)
        else 0
    )


def _opens_with(words: str, phrases: cues.Cues) -> bool:
    """Tells whether a cue is among the first words. Deep in a long sentence, it is a detail of something else."""
    return has(words[:OPENING], phrases)


def _is_bare_ban(words: str) -> bool:
    """Matches "No mocks." and "no inline styles please", but not "no, try again" or "no it fails"."""
    banned = words.startswith(" ^ > no ") and re.fullmatch(
        r" \^ > no ((?:[a-z-]+ )?[a-z-]+s) (?:please |pls )?\$ ", words
    )
    return bool(banned and banned[1].split()[0] not in ("it", "i", "we", "its", "is", *sentences.COMMON_WORDS))


def _says_from_now_on(sentence: str, words: str) -> bool:
    """Leaves out what only tells of the future, as in "he will maintain it from now on"."""
    return (has(words, cues.OUTLASTING) and " will " not in words) or has(sentence, cues.UNSPACED_OUTLASTING)


def _is_foreign_ban(sentence: str, words: str) -> bool:
    if has(words, cues.GERMAN_ORDERS) and has(words, cues.GERMAN_NEGATIONS):
        return True
    is_short = not sentence.isascii() and len(sentence) <= TERSE // 2
    return is_short and has(re.sub(cues.UNSPACED_IDIOMS, "", sentence), cues.UNSPACED_BANS)


def _outlasts(sentence: str, words: str) -> bool:
    """Says whether a rule holds in later sessions. One that points, as "never do that again" does, would not."""
    says_so = _is_project_wide(words) or _says_from_now_on(sentence, words)
    points = has(words, (" do that ", " do this ", " do it ", " like that ", " like this ", " that way ", " this way "))
    return says_so and not points and not has(words, cues.PASSING)


def _is_project_wide(words: str) -> bool:
    """Tells whether the project bounds the rule, and not a task beside it: "list the TODOs in this repo, don't fix"."""
    if not has(words, cues.PROJECT_WIDE) or (has(words, cues.BLANKET) and not has(words, (" never ", " under "))):
        return False
    binding = cues.LASTING + cues.BANS + cues.ORDERS + cues.DEMANDS + cues.CONVENTIONS + cues.NEGATIONS
    return any(
        f" {clause} ".startswith(cues.PROJECT_WIDE) or has(f" ^ > {clause} ", (*binding, " we ", " must ", " always "))
        for clause in words.split(" > ")
        if has(f" {clause} ", cues.PROJECT_WIDE)
    )
