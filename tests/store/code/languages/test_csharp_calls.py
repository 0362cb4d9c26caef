from inline_snapshot import snapshot

from tests.support.graphs import callees


def test_an_overload_is_chosen_by_a_literal_a_name_or_a_lambda():
    project = """
        --- Log.cs
        class Log {
            public void Put(int count) {}
            public void Put(string text) {}
            public void Put(bool flag) {}
            public void Put(double ratio) {}
            public void Put(Func<Log, string> make) {}
            public void Put<T>(T first, T second, int depth = 0) {}
            public string Name() => "";
        }
        --- Use.cs
        class Use {
            Log log;
            void Number() => log.Put(1);
            void Text() => log.Put($"a");
            void Flag() => log.Put(true);
            void Real() => log.Put(1.5);
            void Lambda() => log.Put(each => each.Name());
            void Named() => log.Put(text: Library.Make());
            void Generic() => log.Put<int>(1, 2);
        }
    """
    assert callees(project, "Use.cs") == snapshot(
        [
            "Use.Number: Log.Put",
            "Use.Text: Log.Put#2",
            "Use.Flag: Log.Put#3",
            "Use.Real: Log.Put#4",
            "Use.Lambda: Log.Put#5 Log.Name",
            "Use.Named: Log.Put#2",
            "Use.Generic: Log.Put#6",
        ]
    )


def test_an_extension_is_chosen_by_its_receiver_which_may_be_a_primitive():
    project = """
        --- Extensions.cs
        static class Extensions {
            public static Span Days(this int count) => null;
            public static Span Days(this string text) => null;
            public static T Checked<T>(this T value) where T : Span => value;
            public static void Each<T>(this IEnumerable<T> items, Action<T> visit) {}
        }
        class Span { public void Ago() {} }
        --- Use.cs
        class Use {
            void Number() => 3.Days().Ago();
            void Text(string text) => text.Days();
            void Static() => Extensions.Days(3);
            void Generic(Span span) => span.Checked().Ago();
            void Items(List<Span> spans) => spans.Each(each => each.Ago());
        }
    """
    assert callees(project, "Use.cs") == snapshot(
        [
            "Use.Number: Span.Ago Extensions.Days",
            "Use.Text: Extensions.Days#2",
            "Use.Static: Extensions.Days",
            "Use.Generic: Span.Ago Extensions.Checked",
            "Use.Items: Extensions.Each Span.Ago",
        ]
    )


def test_an_extension_takes_the_call_that_a_method_cannot():
    project = """
        --- Rule.cs
        class Rule<T> { public void Run(CancellationToken token) {} }
        static class Extensions {
            public static void Run<T>(this Rule<T> rule, Action<T> visit) {}
            public static void Above<T>(this Rule<T> rule, T limit) where T : IComparable<T> {}
        }
        --- Use.cs
        class Use {
            void Method(Rule<int> rule, CancellationToken token) => rule.Run(token);
            void Lambda(Rule<int> rule) => rule.Run(each => {});
            void Bounded(Rule<int> rule) => rule.Above(1);
        }
    """
    assert callees(project, "Use.cs") == snapshot(
        ["Use.Method: Rule.Run", "Use.Lambda: Extensions.Run", "Use.Bounded: Extensions.Above"]
    )


def test_using_loops_indexers_operators_and_initialisers_call_their_members():
    project = """
        --- Bag.cs
        class Item { public void Weigh() {} }
        class Bag : IDisposable {
            public Item this[int at] => null;
            public static Bag operator +(Bag one, Bag other) => one;
            public static bool operator !(Bag one) => true;
            public IEnumerator<Item> GetEnumerator() => null;
            public void Add(Item item) {}
            public void Deconstruct(out Item first, out int count) {}
            public void Dispose() {}
            public ValueTask DisposeAsync() => default;
        }
        --- Use.cs
        class Use {
            void Block(Bag bag) { using (bag) {} }
            void Declared(Bag bag) { using var held = bag; }
            async Task Later(Bag bag) { await using var held = bag; }
            void Loops(Bag bag) { foreach (var item in bag) item.Weigh(); }
            void Indexes(Bag bag) => bag[0].Weigh();
            bool Operators(Bag bag) => !(bag + bag);
            Bag Fills(Item item) => new Bag { item };
            void Unpacks(Bag bag) { var (first, count) = bag; first.Weigh(); }
            int Numbers(int[] counts) => counts[0] + 1;
        }
    """
    assert callees(project, "Use.cs") == snapshot(
        [
            "Use.Block: Bag.Dispose",
            "Use.Declared: Bag.Dispose",
            "Use.Later: Bag.DisposeAsync",
            "Use.Loops: Item.Weigh Bag.GetEnumerator",
            "Use.Indexes: Item.Weigh Bag.this[]",
            "Use.Operators: Bag.operator! Bag.operator+",
            "Use.Fills: Bag Bag.Add",
            "Use.Unpacks: Item.Weigh Bag.Deconstruct",
        ]
    )


def test_types_pass_through_out_variables_queries_tuples_and_new():
    project = """
        --- Item.cs
        class Item { public void Weigh() {} }
        class Box { public void Open() {} }
        class Box<T> { public T Open() => default; }
        class Store {
            public void Keep(Item item) {}
            public (Item Found, int Count) Search() => default;
            public async Task<Item> Load() => null;
        }
        --- Use.cs
        class Use {
            void Out(Dictionary<string, Item> items) { if (items.TryGetValue("a", out var item)) item.Weigh(); }
            object Query(List<Item> items) => from item in items select item.Weigh();
            void Target(Store store) => store.Keep(new());
            void Arity(Box<Item> box) => box.Open().Weigh();
            void Part(Store store) => store.Search().Found.Weigh();
            async Task Awaited(Store store) => (await store.Load().ConfigureAwait(false)).Weigh();
            void Pattern(object value) { if (value is Item { } item) item.Weigh(); }
            void Anonymous(Item item) { var row = new { item, Other = 1 }; row.item.Weigh(); }
            void Element(List<Item> items) => items?[0].Weigh();
            object Keyed() => new Dictionary<int, Item> { [1] = new() };
            void Optional(Item? item) => item?.Weigh();
        }
    """
    assert callees(project, "Use.cs") == snapshot(
        [
            "Use.Out: Item.Weigh",
            "Use.Query: Item.Weigh",
            "Use.Target: Store.Keep Item",
            "Use.Arity: Item.Weigh Box.Open#2",
            "Use.Part: Item.Weigh Store.Search",
            "Use.Awaited: Item.Weigh Store.Load",
            "Use.Pattern: Item.Weigh",
            "Use.Anonymous: Item.Weigh",
            "Use.Element: Item.Weigh",
            "Use.Keyed: Item",
            "Use.Optional: Item.Weigh",
        ]
    )


def test_branches_that_each_open_a_brace_leave_the_class_whole():
    project = """
        --- Use.cs
        class Use {
            void First(bool ready) {
        #if MODERN
                if (Modern()) {
        #else
                if (Legacy()) {
        #endif
                    Last();
                }
            }
            bool Modern() => true;
            bool Legacy() => true;
            void Last() => First(true);
        }
    """
    assert callees(project, "Use.cs") == snapshot(["Use.First: Use.Modern Use.Legacy Use.Last", "Use.Last: Use.First"])


def test_a_property_of_a_librarys_type_is_not_the_class_of_its_name():
    project = """
        --- Logger.cs
        namespace Shop { class Logger { public void Write() {} public static void Reset() {} } }
        --- Use.cs
        using Shop;
        class Use {
            Library.ILogger Logger { get; }
            void Property() => Logger.Write();
            void Qualified() => Shop.Logger.Reset();
        }
    """
    assert callees(project, "Use.cs") == snapshot(["Use.Qualified: Logger.Reset"])


def test_overloads_in_other_parts_or_bases_are_only_possible_where_the_arguments_do_not_decide():
    project = """
        --- Hooks.cs
        partial class Hooks : Basics { public void Add(Action<int> run) {} public void Put(int count) {} }
        --- Hooks.Async.cs
        partial class Hooks { public void Add(Func<int, Task> run) {} }
        --- Basics.cs
        class Basics { public void Put(string text) {} }
        --- Use.cs
        class Use {
            void Parts(Hooks hooks) => hooks.Add(count => Library.Run(count));
            void Bases(Hooks hooks) => hooks.Put(Library.Read());
            void Known(Hooks hooks) => hooks.Put(1);
        }
    """
    assert callees(project, "Use.cs") == snapshot(
        ["Use.Parts: Hooks.Add? Hooks.Add?", "Use.Bases: Hooks.Put? Basics.Put?", "Use.Known: Hooks.Put"]
    )
