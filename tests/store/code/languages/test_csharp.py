import pytest
from inline_snapshot import snapshot

from hints.impact.spread import is_test_case
from tests.support.graphs import described, edges
from tests.support.indexing import indexed


def test_names_lines_and_docs_are_exact_after_multibyte_text():
    project = """
        --- Cart.cs
        namespace Shop;
        /// <summary>
        /// Holds items → and prices.
        /// </summary>
        public class Cart {
            private int total;
            public string Name { get; set; }
            [Obsolete("no")]
            public bool Add(string name, int count = 1, params string[] tags) { return true; }
        }
    """
    assert described(project) == snapshot(
        [
            "5 class Cart: public class Cart",
            "  Holds items → and prices.",
            "6 field -Cart.total: private int total",
            "7 property Cart.Name: public string Name",
            "9 method Cart.Add: public bool Add(string name, int count = 1, params string[] tags)",
            "  name either, count either?, tags rest?",
        ]
    )


def test_unknown_receivers_and_namesakes_elsewhere_get_no_edge():
    project = """
        --- Web/Nav.cs
        namespace Web { class Nav { public static void Navigate() {} } }
        --- Web/Page.cs
        namespace Web.Pages { class Page { void Show(Log log) { Nav.Navigate(); log.Print(); } } }
        --- Admin/Nav.cs
        namespace Admin { class Nav { public static void Navigate() {} public void Print() {} } }
    """
    assert edges(project) == snapshot(["Web/Page.cs:Page.Show -> Web/Nav.cs:Nav.Navigate"])


def test_constructors_fields_and_results_carry_types():
    project = """
        --- Db/Db.cs
        namespace Data;
        public partial class Db { public Db() {} public async Task<List<Row>> Rows() => null; }
        public class Row { public void Scan() {} }
        public static class Extras { public static void Dump(this Row row, int depth) {} }
        --- Db/Db.Close.cs
        namespace Data;
        public partial class Db { public void Close() { Rows(); } }
        --- App/App.csproj
        <Project />
        --- App/GlobalUsings.cs
        global using Data;
        --- App/App.cs
        class App {
            private readonly Db db = new();
            Row Row { get; }
            async void Loop() { foreach (var row in await db.Rows()) row.Scan(); }
            void Optional() { var other = db; other?.Close(); }
            void Extended(Row first) { first.Dump(depth: 1); }
            void Property() { Row.Scan(); }
        }
    """
    assert edges(project) == snapshot(
        [
            "Db/Db.Close.cs:Db.Close -> Db/Db.cs:Db.Rows",
            "App/App.cs:App.db -> Db/Db.cs:Db.Db",
            "App/App.cs:App.db -> Db/Db.cs:Db",
            "App/App.cs:App.Loop -> Db/Db.cs:Db.Rows",
            "App/App.cs:App.Loop -> Db/Db.cs:Row.Scan",
            "App/App.cs:App.Optional -> Db/Db.Close.cs:Db.Close",
            "App/App.cs:App.Extended -> Db/Db.cs:Extras.Dump",
            "App/App.cs:App.Property -> Db/Db.cs:Row.Scan",
        ]
    )


def test_a_function_passed_as_a_value_is_a_reference():
    project = """
        --- A.cs
        class A {
            int Size { get; set; }
            void Serve() {}
            void Start() { Task.Run(Serve); other.Size(); var a = new A { Size = 1 }; }
        }
    """
    assert edges(project, "references") == snapshot(["A.cs:A.Start -> A.cs:A.Serve", "A.cs:A.Start -> A.cs:A.Size"])


def test_bases_and_overrides_are_found():
    project = """
        --- A.cs
        interface IStore { void Get(int key); }
        class Base { public Base(int size) {} public virtual void Close() {} }
        class Disk : Base, IStore {
            Disk() : base(1) {}
            public void Get(int key) {}
            public override void Close() { base.Close(); }
        }
    """
    assert edges(project, "inherits", "overrides", "calls") == snapshot(
        [
            "A.cs:Disk inherits A.cs:Base",
            "A.cs:Disk inherits A.cs:IStore",
            "A.cs:Disk.Disk calls A.cs:Base.Base",
            "A.cs:Disk.Close calls A.cs:Base.Close",
            "A.cs:Disk.Get overrides A.cs:IStore.Get",
            "A.cs:Disk.Close overrides A.cs:Base.Close",
        ]
    )


@pytest.mark.parametrize(
    ("attributes", "is_case"),
    [
        ("[Fact]", True),
        ('[Trait("a", "b"), Theory]', True),
        ("[Theory, InlineData(1)]", True),
        ("[Slow, /* why */ Xunit.Fact, Trait(1)]", True),
        ('[Trait("a", Theory), Obsolete]', False),
    ],
)
def test_a_test_attribute_counts_anywhere_in_its_list(tmp_path, attributes, is_case):
    reader = indexed(tmp_path, f"--- CartTests.cs\nclass CartTests {{ {attributes} public void Adds() {{}} }}\n")
    method = reader.symbol("CartTests.cs", "CartTests.Adds")
    assert (is_test_case(reader, method), method.signature) == (is_case, "public void Adds()")
