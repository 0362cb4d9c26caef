"""Adds Next.js's routes to a file's facts. They come from its path, which the facts of a content know nothing of."""

import re
from collections.abc import Container, Iterator

from store.code.model.facts import Facts, Use, Uses
from store.code.model.graph import Definition
from store.code.model.languages import is_test

CONFIGURATIONS = tuple(f"next.config.{extension}" for extension in ("js", "mjs", "cjs", "ts", "mts"))

_SCRIPTS = (".js", ".jsx", ".ts", ".tsx")
_MARKERS = (
    *CONFIGURATIONS,
    "next-env.d.ts",
    *(f"{folder}pages/_app{extension}" for folder in ("src/", "") for extension in _SCRIPTS),
)
"""One of these files shows that its folder is an application's."""
_VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_DATA_EXPORTS = ("getServerSideProps", "getStaticProps", "getStaticPaths")


def may_be_routed(path: str) -> bool:
    return path.endswith(_SCRIPTS) and (
        "/pages/" in f"/{path}" or ("app/" in path and _stem(path) in ("page", "route"))
    )


def marked_folder(path: str) -> str | None:
    """Returns the folder, with its slash, whose routes depend on whether this file exists."""
    if not path.endswith(_MARKERS):
        return None
    return next((path.removesuffix(each) for each in _MARKERS if f"/{path}".endswith(f"/{each}")), None)


def with_routes(path: str, facts: Facts, paths: Container[str]) -> Facts:
    """Returns the facts of a file that `may_be_routed`, with a route for each export that serves requests."""
    exports, definitions, uses = facts.entities[0].members, list(facts.definitions), list(facts.uses)
    for verb, url, export in () if is_test(path) else _served(path, facts, paths):
        if export in exports:
            operation, label, *_ = facts.expressions[exports[export]]
            line = facts.definitions[max(0, facts.entities[label].definition)].line if operation == "entity" else 1
            name = f"{verb} {url}".lstrip()
            uses.append(Use(len(definitions), "calls", line, exports[export]))
            definitions.append(
                Definition(
                    name.replace("#", ""), name, "route", line, line, line, name, "", 0, True, None, tuple(verb.split())
                )
            )
    return facts._replace(definitions=definitions, uses=Uses.of(sorted(uses, key=lambda use: use.line)))


def _served(path: str, facts: Facts, paths: Container[str]) -> Iterator[tuple[str, str, str]]:
    """Yields the HTTP method, the URL and the export of each route that a file may have."""
    folders = [
        (path[: found.start()], found[1], path[found.end() :]) for found in re.finditer(r"(?<![^/])(app|pages)/", path)
    ]
    marked = [each for each in folders if _is_marked(each[0].removesuffix("src/"), paths)]
    below_source = [each for each in folders if each[0].endswith("src/")]
    for _, router, rest in (marked[-1:] or below_source or folders)[:1]:
        *segments, stem = rest.rpartition(".")[0].split("/")
        if router == "pages":
            if (marked or _imports_next(facts)) and not stem.startswith("_") and not stem.endswith(".d"):
                url = "/".join(["", *segments, *[stem] * (stem != "index")]) or "/"
                yield "" if segments[:1] == ["api"] else "GET", url, "default"
        # A private folder has no routes, and one that intercepts only shows another's.
        elif not any(each.startswith(("_", "(.")) for each in segments):
            url = "/" + "/".join(each.replace("%5F", "_") for each in segments if not each.startswith(("(", "@")))
            yield from [("GET", url, "default")] * (stem == "page")
            yield from ((verb, url, verb) for verb in _VERBS if stem == "route")


def _is_marked(folder: str, paths: Container[str]) -> bool:
    return any(folder + each in paths for each in _MARKERS)


def _imports_next(facts: Facts) -> bool:
    """Tells whether a file shows by itself that it is written for Next.js. Other applications have `pages` too."""
    imported = (each[1] for each in facts.expressions if each[0] == "import")
    return any(each in facts.entities[0].members for each in _DATA_EXPORTS) or any(
        specifier.partition("/")[0] == "next" for specifier in imported
    )


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]
