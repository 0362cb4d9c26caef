"""Tells, by wording alone, which of the user's sentences are meant to hold for later work, and which take one back.

It errs towards keeping: a stray sentence costs the summary a line, and a lost rule costs the user's trust. Cues are
plain phrases, because a hook has no time to compile large patterns. In a cue, `>` is where an order can begin (the
start of a clause, or after a word such as "please"), `^` and `$` are the ends of the sentence, and `*` ends a stem.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from store.sessions.prose import sentences

LASTING, FIRM, MILD = 3, 2, 1
"""Said to hold from now on; an order or a prohibition; a preference."""
MAX_SENTENCE = 500
MAX_BAN = 5
DOCUMENT_LINES = 25
"""A prompt of more lines is a plan or a paste, in which a mild wording describes the task and sets no rule."""


class Sentence(NamedTuple):
    text: str
    strength: int
    """0 for one that sets no rule."""
    withdraws: bool = False
    """It says outright that something said earlier no longer holds."""
    permits: bool = False
    """It allows or replaces something, which matters if a rule is about the same thing."""
    decides: bool = False


def read_prompt(text: str) -> Iterator[Sentence]:
    lines = sentences.lines(text)
    heading = ""
    for line in lines:
        is_item = line[0] != sentences.without_marker(line[0])
        heading = heading if is_item else ""
        for sentence in map(sentences.without_marker, line):
            words = _marked(sentence)
            if sentence.endswith(":") and _has(words, _HEADINGS + _GOVERNING_HEADINGS):
                heading = sentence
                continue
            strength = LASTING if heading and is_item else _strength(sentence, words)
            if strength == MILD and len(lines) > DOCUMENT_LINES:
                strength = 0
            if strength and _has(_marked(heading), _GOVERNING_HEADINGS):
                sentence = f"{heading} {sentence}"
            acts = (not sentence.endswith("?") and _has(words, cues) for cues in (_WITHDRAWALS, _PERMISSIONS, _CHOICES))
            yield Sentence(_clipped(sentence), strength, *acts)


def _strength(sentence: str, words: str) -> int:
    if _has(words, _POLITE_ORDERS) and not _has(words, _LASTING):
        return FIRM
    if sentence.endswith("?") and not _has(words, _POLITE_ORDERS + _ASKED_RULES):
        return 0
    if _has(words, _LASTING) or (not sentence.isascii() and any(cue in sentence.lower() for cue in _UNSPACED)):
        return LASTING
    if _has(words, _FIRM) or _is_bare_ban(words):
        return FIRM
    return MILD if _has(words, _MILD) else 0


def _is_bare_ban(words: str) -> bool:
    """As in "No mocks." or "and no emoji in commit messages", but not "no, try again" or "no that is wrong"."""
    banned = [word for word in words.replace(" but > no ", " ").partition(" > no ")[2].split() if word != "$"]
    return 0 < len(banned) <= MAX_BAN and banned[0] not in (">", "i", "we", "it", *sentences.COMMON_WORDS)


def _marked(sentence: str) -> str:
    """Its words in lower case, with the marks that cues use. What is quoted or code is not meant, and is left out."""
    text = re.sub(r'`[^`]*`|"[^"]*"', "x", sentence.lower().replace("’", "'").replace("*", ""))
    words = ["", "^", ">"]
    for word in re.findall(r"[\w'./-]*\w|[,;:(—–]| - ", text):
        if word[-1].isalnum() or word[-1] == "_":
            words.append(_SPELLINGS.get(word, word))
        if word in _OPENERS or not word.strip(",;:(—– -"):
            words += [">"] if words[-1] != ">" else []
    marked = " ".join([*words[: -1 if words[-1] == ">" else None], "$ "]).replace(" do not ", " don't ")
    for idiom in _IDIOMS:
        marked = marked.replace(idiom, " ")
    return marked


def _has(words: str, cues: tuple[str, ...]) -> bool:
    return any(cue in words for cue in cues)


def _clipped(sentence: str) -> str:
    """The start and the end of a very long one."""
    half = MAX_SENTENCE // 2
    return sentence if len(sentence) <= MAX_SENTENCE else f"{sentence[:half]} … {sentence[-half + 3 :]}"


def _cues(phrases: str) -> tuple[str, ...]:
    return tuple(f" {phrase.strip()} ".replace("* ", "") for phrase in phrases.split(","))


_OPENERS = frozenset("and but so then please pls just also now ok okay yes yeah oh btw let's".split())
_SPELLINGS = {"dont": "don't", "lets": "let's", "cannot": "can't", "mustn't": "must"}
_IDIOMS = _cues(
    "don't know, don't think, don't see, don't understand, "
    "don't worry $, don't worry >, don't seem, don't really, don't remember, "
    "don't care, don't you, don't we, keep going, keep working, keep trying, keep on, keep getting, keep seeing, "
    "no problem, no worries, no idea, no luck, no thanks, must have been, never seen, always been, as you note"
)
_LASTING = _cues(
    "> always, > never, don't ever, must always, should always, must never, should never, we always, we never, "
    "you to always, you to never, remember to always, from now > on, from here on, going forward, in future, "
    "in the future >, at all times, under no circumstances, as a rule, for the rest of, no matter what, "
    "whatever you do, for this session, whole session, off-limits, off limits, every time you, each time you, "
    "any time you, whenever you, whenever possible, before every, before each, before any, after every, after each, "
    "without asking, without my, without checking with, unless i, until i, directive, house rule*, ground rule*, "
    "hard rule*, one rule, new rule, another rule, ^ > rule, ^ > constraint*, ^ > important >, ^ > requirement*, "
    "^ > convention*, ^ > reminder, ^ > remember >, nunca, siempre, sempre, jamais, toujours, niemals, immer, "
    "auf keinen fall, > nie, никогда, всегда, нельзя, обязательно, > не"
)
_UNSPACED = tuple("不要 不能 不得 必须 禁止 务必 始终 一律 ないで 必ず 常に 절대 항상 반드시 마세요".split())
_POLITE_ORDERS = _cues(
    "can we not, can you not, could we not, could you not, able to not, can you stop, could you stop, can we avoid, "
    "can you avoid, could you avoid, can we stick, can you stick, can we keep, can you keep, could you keep, "
    "please > not, make sure"
)
_ASKED_RULES = _cues("can you always, can we always, could you always, can you never, from now > on, going forward")
_FIRM = _cues(
    "> don't, > avoid, > refrain, > stop using, > stop adding, > stop doing, > stop running, > stop making, "
    "> stop writing, > only use, > only edit, > only touch, > only change, > only modify, > only run, > only commit, "
    "> only write, > only work, > use only, must, be sure, > ensure, forbidden, not allowed, > remember to, "
    "> remember that, > ask me, > ask before, > ask first, > check with me, let's > not, try not, try to avoid, "
    "you may not, you can't, you shouldn't, you should not, you are not to, you should only, you can only, "
    "we shouldn't, we should not, i don't want, i never want, we don't want, stick to, stick with, unchanged $, "
    "stay unchanged, remain unchanged, stay the same, untouched, alone $, alone >, > leave, > stay, hands off, "
    "> keep, > preserve, > no new, > no more, > no external, > no extra, > no breaking, > no other, > no third*, "
    "> no force*, without changing, without touching, without modifying, without adding, without breaking, "
    "before committing, before you commit, before pushing, before you push, before you finish, before finishing, "
    "before considering"
)
_MILD = _cues(
    "> use, > prefer, > follow, > note the, > reply in, > respond in, > answer in, > write in, > write all, i prefer, "
    "i'd prefer*, i would prefer, we prefer, i'd rather, i would rather, i hate, i don't like, we use, we only, "
    "we don't use, we support, we can't, needs to be, need to be, needs to stay, needs to keep, has to be, "
    "has to stay, has to work, have to stay, have to be, we don't need to, you don't need to, no need to, test first, "
    "tests first, tdd, doesn't make sense to, is frozen, are frozen, read-only, is generated, are generated, "
    "should not, should only, should stay, should remain, shouldn't, backward*, i want all, i want every, ^ > all, "
    "^ > every, not great, not ok, not acceptable, > not"
)
_HEADINGS = _cues(
    "rule $, rules $, constraint $, constraints $, guidelines $, conventions $, in mind $, from now > on $, "
    "going forward $, important $"
)
_GOVERNING_HEADINGS = _cues("don't $, don'ts $, never $, always $, must $, must not $, avoid $, don't touch $")
"""Their items mean nothing, or the opposite, without them."""
_WITHDRAWALS = _cues(
    "never mind, nevermind, scratch that, i take that back, i take it back, changed my mind, change of plan*, "
    "on second thought*, no longer appl*, no longer holds, what i said, i said earlier, > forget that, "
    "> forget about, > forget the, > forget my, > ignore that, > ignore my, > disregard, that rule, earlier rule, "
    "previous rule, the rule about, that restriction, that constraint, is lifted, i withdraw"
)
_PERMISSIONS = _cues(
    "you can, you may, we can, go ahead, feel free, is fine, are fine, it's fine, is ok, it's ok, are ok, is okay, "
    "it's okay, allowed, after all, anymore, any more, no longer, instead, actually, except*, this once, this time, "
    "switch to, now $, > forget, > ignore, > drop the, correction"
)
_CHOICES = _cues(
    "> go with, we'll go with, i'd go with, going with, > do option, > use option, > take option, we decided, "
    "i decided, we've decided, i've decided, settled on, ^ > decision, let's > use, let's > switch to"
)
