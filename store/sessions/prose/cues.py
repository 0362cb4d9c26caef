"""Lists the wordings by which a sentence binds later work, or takes a rule back, and matches them.

Cues are plain phrases, because a hook has no time to compile large patterns. In a cue, `>` is where an order can begin
(a clause's start, or after a word such as "please"), `^` and `$` are the ends of the sentence, and `*` ends a stem.
"""

import re

Cues = tuple[str, ...]


def marked(sentence: str) -> str:
    """Returns the words in lower case, with the marks that cues use. What is quoted or code is not meant, and goes."""
    text = re.sub(
        r'`[^`]*`|"[^"]*"|“[^”]*”|(?<!\S)\'[^\']*\'(?!\w)', "x", sentence.lower().replace("’", "'").replace("*", "")
    )
    words = ["", "^", ">"]
    for word in re.findall(r"[\w'./-]*\w|[,;:(—–]| - ", text):
        if word[-1].isalnum() or word[-1] == "_":
            words.append(_SPELLINGS.get(word) or word.strip("_"))
        if word in _OPENERS or not word.strip(",;:(—– -"):
            words += [">"] if words[-1] != ">" else []
    found = " ".join([*words[: -1 if words[-1] == ">" else None], "$ "]).replace(" do not ", " don't ")
    if " never " in found or " always " in found:
        found = re.sub(_TELLING, " ", found)
    for idiom in _IDIOMS:
        found = found.replace(idiom, " ")
    return found


def main_clauses(words: str) -> str:
    """Leaves out the clauses that give a purpose or an impression, whose words describe the code and order nothing."""
    for opening in _SUBORDINATE:
        before, found, clause = words.partition(opening)
        if found:
            words = f"{before} > {clause.partition(' > ')[2] or '$ '}"
    return words


def has(words: str, cues: Cues) -> bool:
    return any(map(words.__contains__, cues))


def _cues(phrases: str) -> Cues:
    return tuple(f" {phrase.strip()} ".replace("* ", "") for phrase in phrases.split(","))


_OPENERS = frozenset("and but so then please pls just also now ok okay yes yeah oh wait btw let's bitte /goal".split())
_SPELLINGS = {"dont": "don't", "lets": "let's", "cannot": "can't", "mustn't": "must not", "shouldn't": "should not"}
_TELLING = (
    r" (?:never|always)(?: ever)? (?:(?!\w*eed |embed )\w+ed|(?!alias |focus )\w+[^s ]s|(?!bring|string)\w{2,}ing"
    r"|got|saw|seen|had|was|were|been|did|done|heard|knew|thought|said|came|went|ran|the same|an? \w*error) "
)
"""No order has these forms of a verb, so the subject was only left out: "never got the email"."""
_IDIOMS = _cues(
    "don't be, should not be too, should not be a, should not be there, should not be that, should not happen, "
    "should not have, no problem*, no worries, no idea, no luck, no thanks, no change*, no error*, no need, "
    "don't know, don't think, don't see, don't understand, don't worry $, don't worry >, don't seem, don't really, "
    "don't remember, don't care, don't you, don't we, don't forget, don't have, don't get, don't mind, keep going, "
    "keep working, keep trying, keep on, keep getting, keep seeing, must have been, must be something, as always, "
    "don't like, don't love, don't recall, you must have, no results, no more errors, no new errors, "
    "you can see, you can find, you can tell, you may notice, you may have, "
    "don't worry about it, don't worry about that, don't bother >, don't bother $, immer noch, immer wieder, "
    "immer der, immer das gleiche, toujours pas, toujours le même, toujours la même, nunca funciona, siempre falla, "
    "siempre da, sempre dá, sempre falha, siempre el mismo, sempre o mesmo, nie wiem, nie działa, nie ma"
)
_SUBORDINATE = _cues(
    "so > that, so > we, so > i, so > it, so > they, to ensure that, to verify that, to check that, it seems, "
    "seems like, looks like"
)

OUTLASTING = _cues(
    "from now > on, from here on, going forward, in future sessions, in every session, in all sessions, don't ever, "
    "for future sessions, never ever, never > ever, > ever $, ever again, ab jetzt, ab sofort, von nun an, "
    "a partir de ahora, de ahora en adelante, désormais, dorénavant, a partir de agora, отныне, впредь"
)
"""These say that a sentence is a rule, and that it holds beyond this session."""
PROJECT_WIDE = _cues(
    "in this project, in this repo*, in this codebase, for this project, for this repo*, in our codebase, "
    "in our repo*, in future, in the future, in diesem projekt, en este proyecto, dans ce projet, neste projeto, "
    "в этом проекте"
)
"""These say the same of a sentence that is a rule by its other words."""
BLANKET = _cues("anything, any file*, any code, any other, other files")
"""A ban on all of the project, as during a review, cannot be meant for later work."""
PASSING = _cues(
    "for now, this session, this conversation, this chat, this task, this pr, this branch, this time, this once, "
    "today, yet, until, right now, for the moment, for the rest of, this one, this change, this fix, temporar*"
)
LASTING = _cues(
    "> always, > never, must always, must never, should never, you should always, we should always, we always use, "
    "we never use, you to always, you to never, remember to always, at all times, under no circumstances, as a rule, "
    "for the rest of this, no matter what, whatever you do, for this session, off-limits, off limits, "
    "every time you, each time you, any time you, whenever you, without asking, unless i, until i say, until i tell, "
    "house rule*, ground rule*, hard rule*, ^ > new rule >, ^ > one rule >, ^ > rule >, ^ > constraint >, "
    "^ > constraints >, ^ > important >, ^ > convention >, ^ > reminder >, ^ > remember >, > nunca, > siempre, "
    "> sempre, > ne jamais, > toujours, niemals, > immer, auf keinen fall, > nie, > никогда, > всегда"
)
BANS = _cues(
    "> don't, > avoid, > refrain, > stop using, > stop adding, > stop doing, > stop running, > stop making, "
    "> stop writing, > only use, > only edit, > only touch, > only change, > only modify, > only stop, > only work, "
    "> use only, must not, must stay, must remain, must keep, > ask me before, > ask before, > ask first, "
    "> ask me first, > check with me, you may not, you should not, you are not to, you're not allowed, "
    "ensure you don't, make sure you don't, make sure not to, be careful not to, "
    "you are not allowed, you should only, you must, i never want, > stick to, > stick with, stay unchanged, "
    "remain unchanged, hands off, > no new, > no more, > no external, > no breaking, > no third*, > no force*, "
    "> no mocks, > no emoji*, > keep in mind, > have in mind, > bear in mind, > remember to use, > remember that, "
    "> remember also, > remember we, > remember you, we don't use, we only use, we only support, i no longer use, "
    "we don't need backward*, > no toques, > no cambies, > no modifiques, > no uses, > ne touche*, > ne modifie*, "
    "> n'utilise*, > não altere, > não use, > не трогай*, > не меняй*, > не используй*, > не удаляй*, нельзя"
)
"""These give an order that is never done with, as a prohibition is."""
POLITE_BANS = _cues(
    "can you stop, could you stop, can we avoid, can you avoid, could you avoid, can we stick, can you stick, "
    "can you always, can we always, could you always, can you never, can you not, could you not"
)
DEMANDS = _cues("should not, i don't want, we don't want, > don't want, > no longer need, should be only, should only")
"""These bind where the user speaks of the work, and not where they describe a fault."""
WISHES = _cues(
    "> use, > prefer, > follow, > note, > keep, > preserve, > leave, > stay, > assume, > ensure, make sure, be sure, "
    "must, should, please, pls, remember, only, always, never, don't, no need, no longer, > no, > not, instead, "
    "rather, without, i prefer, i'd prefer*, we prefer, i hate, i want, i'd like, we use, we support, we can't, "
    "we are, we're, need to, needs to, has to, have to, go in, goes in, belong*, can stay, for now, backward*, "
    "^ > all, ^ > every, each, avoid, everywhere, > go with, going with, decided, doesn't make sense, before, nicht, "
    "kein*, muss, immer, bitte"
)
"""These often come with a preference, but too often without one to call the sentence a rule."""
EVERY_TIME = _cues(
    "everywhere, along the way, as you go, before committing, before you commit, before pushing, before you push, "
    "before every, before each, after every, after each, for all instances, in all cases, each time $, every time $"
)
ORDERS = _cues(
    "make sure, > ensure, > use, > run, > write, > keep, > commit, > follow, > reply, > answer, > ask, > update"
)
THIS_TURN = _cues(
    "anything > just, anything > but > just, anything yet, just let me know, just tell me, just answer, yet $"
)
OBJECTING = _cues(
    "don't do that $, don't do this $, don't do it $, avoid that $, avoid this $, don't need that $, "
    "don't need this $, don't need it $, ^ > don't want that $, ^ > i don't want that $"
)
"""These turn down the agent's last step, and mean nothing apart from it."""
SUPPOSING = _cues(
    "you said, you wrote, you claimed, you told, it says, which says, that says, > so > it should, "
    "^ > it should not, ^ > this should not, ^ > that should not, "
    "^ > if i, > if i, when i, i think, i thought, i guess, maybe, wonder*, not sure, why, what if, because i"
)

HANDING_OVER = _cues(
    "> translate, > proofread, > rephrase, > reword, this line, these lines, this sentence, this text, following text, "
    "following line*, following sentence*, system prompt, starts with, ends with, should say, should read, that reads, "
    "comment from, comments from, review from, feedback from, message from, reply from, the label, the tooltip"
)
"""Before a colon, these make what follows a text to work on, whose orders are not for the agent."""
ASKING = _cues("^ > should, ^ > or, ^ > what, ^ > how, ^ > is, ^ > are, ^ > does, ^ > would, ^ > can you review")
"""These open a question, with or without its mark."""
CONVENTIONS = _cues(
    "^ > i prefer, ^ > we prefer, > keep every, > keep each, > keep our, ^ > all new, ^ > every new, > reply in, "
    "> respond in, > answer in, > assume we, tests go in, tests belong, british spelling, american spelling"
)
"""These say how all work is to be done, in a sentence that is short."""

UNSPACED_BANS = tuple(
    "不要 不得 禁止 别动 別動 别改 別改 别删 不准 不许 务必 務必 始终 一律 "
    "ないで 必ず 常に 절대 항상 반드시 마세요".split()
)
UNSPACED_IDIOMS = "要不要|不得不|不得了|不要[紧緊]|不准[确確]|始终[无没不]|非常に|正常に|異常に|ないで[すし]"
"""A pattern for the everyday words that happen to hold one of those."""
UNSPACED_OUTLASTING = tuple(
    "从现在起 从现在开始 從現在起 從現在開始 今后 今後 以后都 以後都 以后不要 以後不要 앞으로".split()
)
UNSPACED_WISHES = tuple("不能 必须 必須 使用 应该 應該 只 别 請 请".split())
GERMAN_ORDERS = _cues("^ > ändere, ^ > lösche, ^ > benutze, ^ > verwende, ^ > nutze, ^ > fass*, darf, darfst, dürfen")
GERMAN_NEGATIONS = _cues("nicht, kein*, nie")

HEADINGS = _cues(
    "rule $, rules $, constraint $, constraints $, guidelines $, conventions $, in mind $, from now > on $, "
    "going forward $"
)
GOVERNING_HEADINGS = _cues("don't $, don'ts $, never $, always $, must not $, avoid $, don't touch $, don't change $")
"""Their items mean nothing, or the opposite, without them."""
WITHDRAWALS = _cues(
    "scratch that, i take that back, i take it back, no longer appl*, no longer holds, > forget what, > ignore what, "
    "> forget that, > forget about, > forget the, > forget my, > ignore my, > disregard, that rule, earlier rule, "
    "previous rule, the rule about, that restriction, that constraint, is lifted, i withdraw, > drop the rule"
)
PERMISSIONS = _cues(
    "you can, you may, > go ahead, feel free, is fine, are fine, it's fine, is ok, it's ok, are ok, is okay, "
    "it's okay, is allowed, are allowed, you're allowed, after all, anymore, any more, no longer, changed my mind, "
    "we can now >, on second thought*, never mind, ^ > actually, > switch to"
)
EXCEPTIONS = _cues("one, once, only, except*, if, when, here, just > this, but")
"""These limit a permission to some cases, so that the rule still holds for the others."""
NEGATIONS = _cues("never, don't, not, no, avoid, stop, off limits, off-limits, alone, untouched, skip, can't")
