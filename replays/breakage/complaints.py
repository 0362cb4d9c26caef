"""Defines a compiler's complaint, and sorts the complaints of five compilers into a few kinds."""

import re
from typing import NamedTuple

_KINDS = {
    "syntax": r"syntax |TS1(?!064|055|192|30[89])\d{3} |TS17\d{3} "
    r"|javac (?:.* expected $|illegal start|reached end of file|not a statement|invalid method decl"
    r"|'\w+' without|orphaned)",
    "implementer": r"abstract |TS(?:2420|2515|2654|2655|2739|2740|2741) |E0046 |javac .* does not override abstract"
    r"|go .*does not (?:implement|satisfy)|go impossible type",
    "override": r"override |TS(?:2415|2416|4113) |E0(?:050|053|185|186|407) "
    r"|javac (?:method does not override|.* cannot (?:override|implement))",
    "call": r"call-arg |TS(?:2554|2555|2556|2575) |E006[01] |javac (?:.* cannot be applied|no suitable)"
    r"|go (?:not enough|too many) arguments in call",
    "result": r"unused-coroutine |unused_must_use |misc .*to unpack|go assignment mismatch|go multiple-value"
    r"|go too many (?:return values|arguments)|E0308 .*tuple with",
    "name": r"(?:name-defined|attr-defined|union-attr|used-before-def) |misc .*undefined in superclass"
    r"|TS(?:2304|2305|2339|2341|2445|2459|2503|2551|2552|2614|2662|2663|2693|2724|18004) "
    r"|E0(?:364|365|405|412|422|423|425|432|433|531|532|559|560|599|603|609|616|624) |rustc cannot find"
    r"|javac (?:cannot find symbol|package .* does not exist|.* has private access|.* is not public in)"
    r"|go .*(?:undefined|not exported|unknown field|unexported)",
}


class Complaint(NamedTuple):
    path: str
    line: int
    column: int
    code: str
    message: str = ""

    @property
    def kind(self) -> str:
        """Returns what kind of complaint this is. All that the table does not name are of the kind `type`."""
        said = f"{self.code} {self.message}"
        return next((kind for kind, pattern in _KINDS.items() if re.match(pattern, said)), "type")

    @property
    def implementer(self) -> str:
        """Names the type that lacks a method, if the complaint stands where that type is used and not at the type."""
        found = re.search(r'(\w+) does not (?:implement|satisfy)|instantiate abstract class "(\w+)', self.message)
        return (found[1] or found[2]) if found else ""
