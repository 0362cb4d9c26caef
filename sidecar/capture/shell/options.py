"""Tells a program's options from its operands, given which options take a value."""

from collections.abc import Sequence

from store.records import NamedTuple


class Options(NamedTuple):
    flags: dict[str, list[str]]
    """Each option, without its dashes, with the values that it was given. `-20` is filed under `#`."""
    operands: list[str]

    def has(self, *names: str) -> bool:
        return any(name in self.flags for name in names)

    def values(self, *names: str) -> list[str]:
        return [value for name in names for value in self.flags.get(name, ())]


def split_options(arguments: Sequence[str], valued: str = "") -> Options:
    """Splits arguments into options and operands. `valued` names the options that take a value, between spaces."""
    takes_value = valued.split()
    options = Options({}, [])
    rest = iter(arguments)
    for word in rest:
        if word == "--":
            options.operands.extend(rest)
        elif word.startswith("--"):
            name, sign, value = word[2:].partition("=")
            options.flags.setdefault(name, []).append(value if sign or name not in takes_value else next(rest, ""))
        elif word.startswith("-") and word[1:].isdecimal():
            options.flags["#"] = [word[1:]]
        elif word.startswith("-") and word != "-":
            for position, letter in enumerate(word[1:], 2):
                values = options.flags.setdefault(letter, [])
                if letter in takes_value:
                    values.append(word[position:] or next(rest, ""))
                    break
        else:
            options.operands.append(word)
    return options


def sed_options(arguments: Sequence[str]) -> Options:
    """Splits the arguments of `sed` into its scripts, under `e`, and its files. `-i` may come with a suffix."""
    words: list[str] = []
    for word in arguments:
        if words[-1:] == ["-i"] and (not word or word in (".bak", ".orig")):
            continue
        letters, in_place, _ = word.partition("i")
        words.append(letters + "i" if in_place and letters.rstrip("Enrsz") == "-" else word)
    options = split_options(words, "e f expression file")
    scripts = options.values("e", "expression")
    if not scripts and not options.has("f", "file"):
        scripts, options = options.operands[:1], options._replace(operands=options.operands[1:])
    options.flags["e"] = scripts
    return options
