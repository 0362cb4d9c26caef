from inline_snapshot import snapshot

from tests.support.graphs import described, edges


def test_names_lines_and_docs_are_exact_after_multibyte_text():
    project = """
        --- cart.c
        #define LIMIT 3
        #define TWICE(x) x x
        /* Holds items → and prices. */
        typedef struct { char *name; int (*price)(int count); } Cart;
        typedef struct node { int size; } node_t;
        static int empty(void);
        // Puts one in.
        SHOP_API char **add(Cart *cart, void (*done)(int code), ...) { return 0; }
        static int empty(void) { return 0; }
    """
    assert described(project) == snapshot(
        [
            "1 variable LIMIT: #define LIMIT 3",
            "2 function TWICE: #define TWICE(x)",
            "  x positional",
            "4 class Cart: typedef struct",
            "  Holds items → and prices.",
            "4 field Cart.name: char *name",
            "4 field Cart.price: int (*price)(int count)",
            "5 class node: struct node",
            "5 field node.size: int size",
            "5 type node_t: node_t",
            "8 function add: char **add(Cart *cart, void (*done)(int code), ...)",
            "  cart positional, done positional,  rest?",
            "  Puts one in.",
            "9 function empty: static int empty(void)",
        ]
    )


def test_unknown_receivers_and_namesakes_elsewhere_get_no_edge():
    project = """
        --- web/main.c
        #include <stdio.h>
        static void navigate(void) {}
        int main(void) { navigate(); puts("a"); }
        --- admin/main.c
        static void navigate(void) {}
        --- test/stub.c
        int puts(const char *text) { return 0; }
    """
    assert edges(project) == snapshot(["web/main.c:main -> web/main.c:navigate"])


def test_calls_reach_the_declaration_and_the_body_through_includes():
    project = """
        --- include/db.h
        #include "db/rows.h"
        --- include/db/rows.h
        int rows(int limit);
        --- src/rows.c
        int rows(int limit) { return 0; }
        --- src/other.c
        static int rows(int limit) { return 0; }
        --- app/main.c
        #include <db.h>
        int main(void) { return rows(1); }
    """
    assert edges(project, "calls", "imports") == snapshot(
        [
            "include/db.h imports include/db/rows.h",
            "app/main.c imports include/db.h",
            "app/main.c:main calls src/rows.c:rows",
            "app/main.c:main calls include/db/rows.h:rows",
        ]
    )


def test_fields_carry_types_and_functions_are_values():
    project = """
        --- ops.h
        struct ops { void (*run)(void); };
        typedef struct app { struct ops *ops; } app_t;
        --- main.c
        #include "ops.h"
        static void serve(void) {}
        static struct ops table = { .run = serve };
        void start(app_t *app) { app->ops->run(); }
    """
    assert edges(project, "calls", "references") == snapshot(
        [
            "ops.h:app.ops references ops.h:ops",
            "main.c:table references ops.h:ops",
            "main.c:table references ops.h:ops.run",
            "main.c:table references main.c:serve",
            "main.c:start calls ops.h:ops.run",
            "main.c:start references ops.h:app_t",
            "main.c:start references ops.h:app.ops",
        ]
    )


def test_a_macro_calls_the_functions_that_its_body_names():
    project = """
        --- a.c
        void fail(void) {}
        void check(void) {}
        void close(void) {}
        #define MUST(check, file) do { if (!check("close()")) fail(); (file)->close(); } while (0)
    """
    assert edges(project) == ["a.c:MUST -> a.c:fail"]


def test_macros_and_directives_around_declarations_hide_nothing():
    project = """
        --- lib.h
        enum kind {
        #define X(name) KIND_##name,
          ALL_KINDS(X)
        #undef X
          KIND_MAX
        };
        #define BOTH(a, b) (first(a) /* then */ && \\
          second(b))
        LIB_DECLARE(int)
        first(int a);
        LIB_FUNC lib_word (second) (int b);
        --- lib.c
        #include "lib.h"
        LIB_DECLARE(int) first(int a) { return 0; }
        --- main.c
        #include "lib.h"
        void main(void) {
          LIB_TRY {
            LIB_CHECK(first(1))
            second(2);
          }
        }
    """
    assert edges(project) == [
        "lib.h:BOTH -> lib.c:first",
        "lib.h:BOTH -> lib.h:first",
        "lib.h:BOTH -> lib.h:second",
        "main.c:main -> lib.c:first",
        "main.c:main -> lib.h:first",
        "main.c:main -> lib.h:second",
    ]


def test_a_macro_among_values_keeps_its_arguments():
    project = """
        --- table.c
        void one(void) {}
        void two(void) {}
        struct row rows[] = {
          { MAKE_ROW(one) },
          {
            MAKE_ROW(two)
          }
        };
    """
    assert edges(project, "references") == ["table.c:rows -> table.c:one", "table.c:rows -> table.c:two"]


def test_the_variants_of_a_function_in_one_file_are_all_called():
    project = """
        --- os.h
        #ifdef _WIN32
        #define PAUSE(n) Sleep(n)
        #else
        #define PAUSE(n) sleep(n)
        #endif
        --- main.c
        #include "os.h"
        void main(void) { PAUSE(1); }
    """
    assert edges(project) == ["main.c:main -> os.h:PAUSE", "main.c:main -> os.h:PAUSE#2"]


def test_a_platforms_name_for_a_standard_function_is_only_possibly_called():
    project = """
        --- os.h
        #ifdef _MSC_VER
        #define fileno _fileno
        #endif
        --- main.c
        #include "os.h"
        void main(void) { fileno(stdin); }
    """
    assert edges(project) == ["main.c:main -> os.h:fileno?"]
