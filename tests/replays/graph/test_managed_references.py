import pytest
from inline_snapshot import snapshot

from replays.graph.references.contract import Request
from replays.graph.references.csharp import ROSLYN
from replays.graph.references.java import JAVAC
from replays.graph.references.kotlin import KOTLINC
from store.errors import SidecarError
from tests.support.projects import split_files, write_files


def judged(reference, project, folder):
    root, scratch = folder / "my project", folder / "scratch"
    write_files(root, project)
    scratch.mkdir()
    paths = [path for path in split_files(project) if not path.endswith(".csproj")]
    return sorted(
        f"{site.path}:{site.line} {site.name}: "
        + (" or ".join(path for path, _ in (*site.targets, *site.also_right)) or "external")
        for site in reference.ask(Request(root, paths, scratch))
        if site.resolved
    )


@pytest.mark.compilers
def test_javac_answers_around_a_missing_library(tmp_path):
    project = """
        --- db/Row.java
        package db;
        public record Row(String name) { public enum Kind { WIDE } }
        --- App.java
        import db.Row;
        import absent.Log;
        class App {
            void run(Log log) {
                log.print(Row.Kind.valueOf("WIDE"));
                new Row("é").name()
                    .trim();
            }
        }
    """
    assert judged(JAVAC, project, tmp_path) == snapshot(
        ["App.java:6 Row: db/Row.java", "App.java:6 name: db/Row.java", "App.java:7 trim: external"]
    )


@pytest.mark.compilers
def test_roslyn_follows_the_project_file_and_allows_any_part_of_a_class(tmp_path):
    project = """
        --- App.csproj
        <Project><PropertyGroup><ImplicitUsings>enable</ImplicitUsings><DefineConstants>FAST</DefineConstants>
        </PropertyGroup><ItemGroup><Using Include="Data" /></ItemGroup></Project>
        --- Db.cs
        namespace Data; partial class Db { public Db() {} }
        --- Db.Close.cs
        namespace Data; partial class Db { public void Close() {} }
        --- App.cs
        class App { void Run(Absent.Log log, Action done) {
            Db db = new();
        #if FAST
            db?.Close();
        #endif
            log.Print(); done(); Console.Beep();
        } }
    """
    assert judged(ROSLYN, project, tmp_path) == snapshot(
        ["App.cs:2 Db: Db.cs or Db.Close.cs", "App.cs:4 Close: Db.Close.cs", "App.cs:6 Beep: external"]
    )


@pytest.mark.compilers
def test_kotlinc_answers_around_a_missing_library_and_allows_either_platforms_declaration(tmp_path):
    project = """
        --- src/commonMain/Clock.kt
        expect fun now(): Long
        data class Span(val size: Int) { operator fun plus(other: Span) = this; operator fun invoke() {} }
        --- src/jvmMain/Clock.kt
        actual fun now() = 1L
        --- src/jvmMain/App.kt
        fun run(log: absent.Log, span: Span) {
            log.print()
            now().toString()
            (span + Span(1)).copy()
            span()
            for (each in 1..2) { val (size) = span }
        }
    """
    assert judged(KOTLINC, project, tmp_path) == snapshot(
        [
            "src/jvmMain/App.kt:3 now: src/jvmMain/Clock.kt or src/commonMain/Clock.kt",
            "src/jvmMain/App.kt:3 toString: external",
            "src/jvmMain/App.kt:4 Span: src/commonMain/Clock.kt",
            "src/jvmMain/App.kt:5 invoke: src/commonMain/Clock.kt",
        ]
    )


@pytest.mark.parametrize(("reference", "remedy"), [(JAVAC, "JDK"), (KOTLINC, "Kotlin compiler"), (ROSLYN, ".NET SDK")])
def test_a_missing_compiler_is_named(reference, remedy, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SidecarError, match=f"not on the path.*{remedy}"):
        reference.ask(Request(tmp_path, [], tmp_path))
