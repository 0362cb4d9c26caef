"""Asks the Kotlin compiler, through a plugin that sees each call once it is resolved, also in a project with errors."""

import os
import re
import subprocess
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from replays.graph.references.contract import CallSite, Reference, Request
from replays.graph.references.java import INSTALL_JDK, SHORT_RUN
from replays.graph.references.programs import SHOWN_OUTPUT, output, program
from replays.graph.references.rows import site_of
from store.errors import SidecarError

_PLUGIN = Path(__file__).with_name("KotlinCalls.java")
_INSTALL = "Install the Kotlin compiler, version 2.3."
_SERVICE = "META-INF/services/org.jetbrains.kotlin.compiler.plugin.CompilerPluginRegistrar"
_LIBRARIES = ("kotlin-stdlib", "kotlin-reflect", "kotlin-test", "kotlinx-coroutines-core-jvm")
_COMMON_SOURCE = re.compile(r"(^|/)src/(?!jvm|android)\w+(Main|Test)/")
_LAST_SOURCE = 'private val stop: Int = "An error keeps the compiler from going on to generate code."'


def _sites(request: Request) -> Iterator[CallSite]:
    libraries, scratch = _libraries(), request.scratch
    compiler, answers = libraries / "kotlin-compiler.jar", scratch / "calls.tsv"
    (scratch / "Stop.kt").write_text(_LAST_SOURCE, encoding="utf-8")
    common = list(filter(_COMMON_SOURCE.search, request.paths))
    arguments = [
        *("-no-stdlib", "-nowarn", "-d", scratch / "classes", f"-Xplugin={_build_plugin(compiler, scratch)}"),
        *("-classpath", os.pathsep.join(str(libraries / f"{name}.jar") for name in _LIBRARIES)),
        *(("-Xmulti-platform", f"-Xcommon-sources={','.join(common)}") if common else ()),
        *request.paths,
        *(each for each in sorted(request.root.rglob("*.java")) if each.name != "module-info.java"),
        scratch / "Stop.kt",
    ]
    quoted = "\n".join('"{}"'.format(str(each).replace("\\", "\\\\")) for each in arguments)
    (scratch / "arguments").write_text(quoted, encoding="utf-8")
    command = [program("java", INSTALL_JDK), *SHORT_RUN, "-Xmx3g", f"-Dcalls={answers}", "-cp", str(compiler)]
    command += ["org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", f"@{scratch / 'arguments'}"]
    done = subprocess.run(command, cwd=request.root, capture_output=True, encoding="utf-8", errors="replace")
    if "Stop.kt" not in done.stderr or not answers.exists():  # Its error shows that the analysis came to its end.
        raise SidecarError(f"kotlinc failed on {request.root.name}: {done.stderr.strip()[-SHOWN_OUTPUT:]}")
    return _with_counterparts(answers.read_text(encoding="utf-8").splitlines())


def _libraries() -> Path:
    home = Path(program("kotlinc", _INSTALL)).resolve().parent.parent
    for folder in ("lib", "libexec/lib", "libexec/kotlin/lib"):
        if (home / folder / "kotlin-compiler.jar").exists():
            return home / folder
    raise SidecarError(f"There is no kotlin-compiler.jar below {home}. {_INSTALL}")


def _build_plugin(compiler: Path, scratch: Path) -> Path:
    classes, plugin = scratch / "plugin", scratch / "plugin.jar"
    path = os.pathsep.join(map(str, (compiler, compiler.with_name("kotlin-stdlib.jar"))))
    output([program("javac", INSTALL_JDK), "-proc:none", "-cp", path, "-d", str(classes), str(_PLUGIN)], scratch)
    with zipfile.ZipFile(plugin, "w") as archive:
        archive.writestr(_SERVICE, _PLUGIN.stem)
        for each in classes.iterdir():
            archive.write(each, each.name)
    return plugin


def _with_counterparts(lines: list[str]) -> Iterator[CallSite]:
    """Reads the plugin's calls. An `expect` declaration and an `actual` one are each right for the other."""
    records = [line.split("\t", 2) for line in lines]
    files = defaultdict(list)
    for kind, name, path in records:
        if kind == "declared":
            files[name].append(path)
    return (site_of("\t".join([row, *files[name]])) for kind, name, row in records if kind == "called")


KOTLINC = Reference("kotlinc", ("kotlin",), _sites, (_PLUGIN, Path(__file__)))
