import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from inline_snapshot import snapshot

from store.code.extraction.conditionals import without_conditionals
from tests.support.graphs import edges


@pytest.mark.parametrize("path", ["a.c", "a.cc"])
def test_branches_that_each_open_a_brace_leave_later_functions_at_the_top(path):
    project = f"""
        --- {path}
        int wide(void) {{ return 1; }}
        int narrow(void) {{ return 0; }}
        #ifdef _WIN32
        int start(long flags) {{
        #else
        int start(int flags) {{
        #endif
        #if defined(WIDE) /* Not on small machines. */
          if (wide()) {{
        #else
          if (narrow()) {{
        #endif
            return 1;
          }}
        }}
        int later(void) {{ return start(0); }}
    """
    assert [each.replace(f"{path}:", "") for each in edges(project)] == [
        "start -> wide",
        "start -> narrow",
        "later -> start",
    ]


def test_a_class_with_a_head_in_each_branch_keeps_its_members():
    project = """
        --- Sink.cs
        #if FEATURE_ASYNC
        class Sink : IDisposable, IAsyncDisposable {
        #else
        class Sink : IDisposable {
        #endif
        #if FEATURE_SPAN
            void Emit(ReadOnlySpan<char> text)
        #else
            void Emit(string text)
        #endif
            { Flush(); }
        #if FEATURE_ASYNC
            void Later() { Flush(); }
        #else
            void Now() { Flush(); }
        #endif
            void Flush() {}
        }
    """
    assert edges(project) == snapshot(
        [
            "Sink.cs:Sink.Emit -> Sink.cs:Sink.Flush",
            "Sink.cs:Sink.Later -> Sink.cs:Sink.Flush",
            "Sink.cs:Sink.Now -> Sink.cs:Sink.Flush",
        ]
    )


def words(source):
    return " ".join(without_conditionals(source.replace("|", "\n").encode()).decode().split())


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#ifdef A|a {|#endif|#if !defined(A)|b {|#endif|}", "a { }"),
        ("#ifndef A|a {|#endif|#ifdef A|#else|}|#endif", "a { }"),
        ("#if 0|it's prose {|#elif B|b();|#else|c();|#endif", "b(); c();"),
        ('#if A|a("{");|#else|b(); // (|#endif', 'a("{"); b(); // ('),
        ("{|#if A|a(),|#else|b(),|#endif|}", "{ a(), b(), }"),
        ("#if A|#if B|x(|#else|y(|#endif|#else|z(|#endif|);", "x( );"),
        ("#if A && \\|  B|a();|#endif /* Two|lines. */", "a(); /* Two lines. */"),
        ("#if A|a(); f(int)|#else|b(); f(long)|#endif|{}", "a(); b(); f(long) {}"),
        ("f()|#if A|{ a(); }|#else|;|#endif", "f() { a(); }"),
        ("f()|#if A|=> a(1, 2, 3);|#else|{}|#endif", "f() => a(1, 2, 3);"),
        ("#endif|#else|a();|#if B|b();", "a(); b();"),
    ],
)
def test_the_branches_that_are_read_fit_together(source, expected):
    assert words(source) == expected


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(["#if A", "#ifndef A", "#if 0", "#else", "#endif", "if (é) {", "}", "/*", "f();"])))
def test_every_line_keeps_its_length(lines):
    source = "\n".join(lines).encode()
    assert list(map(len, without_conditionals(source).split(b"\n"))) == list(map(len, source.split(b"\n")))
