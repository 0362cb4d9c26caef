"""Tells which new definition of a file is a removed one under another name."""

from collections.abc import Mapping, Sequence

from store.code.model.graph import Definition

Groups = Mapping[str, Sequence[Definition]]


def successor_of(key: str, old: Groups, new: Groups) -> str:
    """Names the new sibling that is most like a removed definition, unless another removed one is as like it."""
    gone, added = (_only_in(one, other, old[key][0]) for one, other in ((old, new), (new, old)))
    best = _sole_best({each: _likeness(gone[key], added[each]) for each in added})
    is_mutual = best and _sole_best({each: _likeness(gone[each], added[best]) for each in gone}) == key
    return new[best][0].name if is_mutual else ""


def _only_in(groups: Groups, others: Groups, like: Definition) -> dict[str, tuple[Definition, str]]:
    """Lists the siblings of the same kind that only one version has, each with the key of the definition before it."""
    owner = like.key.rpartition(".")[0]
    return {
        key: (group[0], previous)
        for previous, (key, group) in zip(["", *groups], groups.items(), strict=False)
        if key not in others and group[0].kind == like.kind and group[0].key.rpartition(".")[0] == owner
    }


def _likeness(gone: tuple[Definition, str], added: tuple[Definition, str]) -> tuple[bool, ...]:
    """Lists the signs of a renaming, the strongest first. It is empty if there is too little to go on."""
    (was, was_after), (now, now_after) = gone, added
    has_name = was.name.lower().strip("_#") == now.name.lower().strip("_#")
    has_signature = now.signature.replace(now.name, was.name) == was.signature
    has_parameters = bool(now.parameters) and now.parameters == was.parameters
    has_place, has_line = was_after == now_after, was.line == now.line
    has_length = was.end_line - was.line == now.end_line - now.line
    signs = has_name, has_signature, has_place, has_length, has_line, has_parameters
    return signs if has_name or has_signature or has_parameters or has_line else ()


def _sole_best(scores: Mapping[str, tuple[bool, ...]]) -> str:
    top = max(scores.values(), default=())
    best = [key for key, score in scores.items() if score == top]
    return best[0] if top and len(best) == 1 else ""
