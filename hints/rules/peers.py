"""Tells the agent where its work meets that of another live session.

A peer's request is never put in «». Each line names the peer's session, by which `forget` finds the line.
"""

from collections.abc import Iterator, Sequence

from hints.peers import Divergence, News, Peer, SharedFile, Sweep
from hints.quoting import code, listing, plain
from hints.situation import Hint, Situation
from hints.wording import ago, counted
from store.code.model.graph import plain_key

RULE = "peers"
MOST_LINES = 4
MOST_FILES = 5
MOST_SYMBOLS = 4
SHOWN_REQUEST = 120


def other_agents(situation: Situation) -> Iterator[Hint]:
    peers, session = situation.sources.peers, situation.session
    said = {line for key in session.advice.keys_of(RULE) for line in key.split("\n")}
    groups: dict[object, list[News]] = {}
    for each in peers.news(session, situation.events, said) if peers else ():
        groups.setdefault((each.peer, each.relation) if isinstance(each, SharedFile) else each.keys, []).append(each)
    if not groups:
        return
    shown = list(groups.values())[:MOST_LINES]
    lines = [_line(group) for group in shown]
    if rest := len(groups) - len(shown):
        lines.append(f"{counted(rest, 'more overlap')} with other agents not shown.")
    yield Hint("\n".join(key for group in shown for each in group for key in each.keys), "\n".join(lines))


def _line(group: Sequence[News]) -> str:
    first = group[0]
    if isinstance(first, Sweep):
        return _swept(first)
    if isinstance(first, Divergence):
        return _diverged(first) + _task(first.peer)
    return _shared([each for each in group if isinstance(each, SharedFile)]) + _task(first.peer)


def _shared(files: Sequence[SharedFile]) -> str:
    first, when = files[0], ago(min(each.age for each in files))
    names = listing([_changed_file(each) for each in files], MOST_FILES)
    if first.relation == "opened":
        state = ", and that is not committed" * first.is_in_git
        return f"Another {_agent(first.peer)} changed {names} {when}{state}. Take care not to undo or commit its work."
    if first.relation == "undid":
        return f"You have undone what another {_agent(first.peer)} changed in {names} {when}. Tell the user."
    advice = "" if all(each.is_removed for each in files) else " Read again before editing."
    them = "them" if len(files) > 1 else "it"
    return f"Another {_agent(first.peer)} changed {names} {when}, after you {first.relation} {them}.{advice}"


def _changed_file(file: SharedFile) -> str:
    names = list(dict.fromkeys(map(plain_key, file.symbols)))
    detail = "deleted" if file.is_removed else listing(names, MOST_SYMBOLS)
    return f"{file.path} ({detail})" if detail else file.path


def _swept(sweep: Sweep) -> str:
    agent, paths = _agent(sweep.peer), listing(sweep.paths, MOST_FILES)
    if sweep.command == "commit" and sweep.is_ours:
        return (
            f"Your commit {sweep.commit} includes changes that another {agent} had made to {paths} and had not "
            "committed. They may be unfinished: tell the user."
        )
    if sweep.command == "commit":
        return f"Another {agent} committed your uncommitted changes to {paths}, in {sweep.commit}."
    kept = " They are in the stash." * sweep.is_stashed
    if sweep.is_ours:
        return (
            f"Your `git {sweep.command}` took the changes that another {agent} had made to {paths} out of the work "
            f"tree.{kept} Tell the user."
        )
    return f"Another {agent} ran `git {sweep.command}`, which took your changes to {paths} out of the work tree.{kept}"


def _diverged(change: Divergence) -> str:
    symbol = f"{code(change.symbol)} ({plain(change.path)})"
    deed = {
        "renamed": f"renamed {symbol} to {code(change.outcome)}",
        "moved": f"moved {symbol} to {plain(change.outcome)}",
        "reshaped": f"changed the signature of {symbol} to {code(change.outcome)}",
        "removed": f"removed {symbol}",
    }[change.fate]
    contact = {
        "edits": "You have edited it here, so the two changes may conflict when they are merged.",
        "uses": f"You use it at {plain(change.place)}, which may break when the two are merged.",
        "asks": "This work tree does not have that change yet.",
    }[change.contact]
    return f"In the work tree {plain(change.tree)}, another {_agent(change.peer)} {deed} {ago(change.age)}. {contact}"


def _agent(peer: Peer) -> str:
    return f"agent ({plain(f'{peer.client} session {peer.name}')})"


def _task(peer: Peer) -> str:
    request = plain(peer.request, SHOWN_REQUEST).replace('"', "'")  # It must not seem to end before it does.
    return f' Its task, which is not yours: "{request}"' if request else ""
