from inline_snapshot import snapshot

from tests.support.graphs import described, edges


def test_names_lines_and_docs_are_exact_after_multibyte_text():
    project = """
        --- src/lib.rs
        /// Holds items → and prices.
        #[derive(Debug)]
        pub struct Cart { pub items: Vec<String>, total: u8 }
        impl Cart {
            /// Puts one in.
            #[inline]
            pub fn add(&mut self, name: &str) -> bool { true }
        }
        #[cfg(test)]
        mod tests {
            #[test]
            fn adds() {}
        }
    """
    assert described(project) == snapshot(
        [
            "3 class Cart: pub struct Cart",
            "  Holds items → and prices.",
            "3 field Cart.items: pub items: Vec<String>",
            "3 field -Cart.total: total: u8",
            "7 method Cart.add: pub fn add(&mut self, name: &str) -> bool",
            "  name positional",
            "  Puts one in.",
            "10 test namespace tests: mod tests",
            "12 test function -tests.adds: fn adds()",
        ]
    )


def test_unknown_receivers_and_namesakes_elsewhere_get_no_edge():
    project = """
        --- web/Cargo.toml
        package = { name = "web" }
        --- web/src/main.rs
        mod nav;
        fn main() { nav::navigate(); other::Log::new().print(); }
        --- web/src/nav.rs
        pub fn navigate() {}
        struct Stub;
        impl Stub { fn print(&self) {} }
        --- admin/src/nav.rs
        pub fn navigate() {}
    """
    assert edges(project) == snapshot(["web/src/main.rs:main -> web/src/nav.rs:navigate"])


def test_workspaces_and_pub_use_lead_to_the_defining_file():
    project = """
        --- Cargo.toml
        workspace = { members = ["core-db", "app"] }
        --- core-db/Cargo.toml
        package = { name = "core-db" }
        --- core-db/src/lib.rs
        mod pool;
        pub use pool::{self as pools, inner::*};
        --- core-db/src/pool/mod.rs
        pub mod inner;
        pub fn size() {}
        --- core-db/src/pool/inner.rs
        pub fn open() { super::size(); crate::pool::size() }
        --- app/Cargo.toml
        package = { name = "app" }
        dependencies = { db = { package = "core-db", path = "../core-db" } }
        --- app/src/main.rs
        use db::{open as connect, pools};
        fn main() { connect(); let pools = pools::size(); }
        mod tests {
            use super::*;
            fn check() { assert_eq!(main(), connect()); }
        }
    """
    assert edges(project) == snapshot(
        [
            "core-db/src/pool/inner.rs:open -> core-db/src/pool/mod.rs:size",
            "app/src/main.rs:main -> core-db/src/pool/inner.rs:open",
            "app/src/main.rs:main -> core-db/src/pool/mod.rs:size",
            "app/src/main.rs:tests.check -> app/src/main.rs:main",
            "app/src/main.rs:tests.check -> core-db/src/pool/inner.rs:open",
        ]
    )


def test_constructors_fields_and_results_carry_types():
    project = """
        --- src/lib.rs
        mod db;
        mod more;
        use db::Db;
        use std::sync::Arc;
        struct App { db: Arc<Db>, spare: Option<Db> }
        impl App {
            fn new() -> std::io::Result<Self> { Ok(App { db: Arc::new(Db::open()), spare: None }) }
            fn run(&self) { for row in self.db.rows().iter() { row.scan() } }
            fn pattern(&self) { if let Some(db) = &self.spare { db.close() } }
            fn closure(&self) { self.db.rows().iter().map(|row| row.scan()); }
        }
        fn main() { App::new()?.run() }
        --- src/db.rs
        pub struct Db { rows: Vec<Row> }
        pub struct Row;
        impl Db {
            pub fn open() -> Self { todo!() }
            pub fn rows(&self) -> &[Row] { &self.rows }
        }
        impl Row { pub fn scan(&self) {} }
        --- src/more.rs
        impl crate::db::Db { pub fn close(&self) {} }
    """
    assert edges(project) == snapshot(
        [
            "src/lib.rs:App.new -> src/lib.rs:App",
            "src/lib.rs:App.new -> src/db.rs:Db.open",
            "src/lib.rs:App.run -> src/db.rs:Db.rows",
            "src/lib.rs:App.run -> src/db.rs:Row.scan",
            "src/lib.rs:App.pattern -> src/more.rs:crate.db.Db.close",
            "src/lib.rs:App.closure -> src/db.rs:Db.rows",
            "src/lib.rs:App.closure -> src/db.rs:Row.scan",
            "src/lib.rs:main -> src/lib.rs:App.run",
            "src/lib.rs:main -> src/lib.rs:App.new",
        ]
    )


def test_a_function_passed_as_a_value_is_a_reference():
    project = """
        --- src/lib.rs
        struct S;
        impl S { fn serve(&self) {} }
        fn handle() {}
        fn start() { pool::spawn(handle, S::serve) }
    """
    assert edges(project, "references") == snapshot(
        [
            "src/lib.rs:start -> src/lib.rs:handle",
            "src/lib.rs:start -> src/lib.rs:S.serve",
            "src/lib.rs:start -> src/lib.rs:S",
        ]
    )


def test_bases_and_overrides_are_found():
    project = """
        --- src/lib.rs
        mod disk;
        pub trait Store { fn get(&self); fn twice(&self) { self.get() } }
        fn generic<T>(store: T, disk: disk::Disk) where T: Store { store.get(); disk.twice() }
        --- src/disk.rs
        pub struct Disk;
        impl crate::Store for Disk { fn get(&self) {} }
    """
    assert edges(project, "inherits", "overrides", "calls") == snapshot(
        [
            "src/lib.rs:Store.twice calls src/lib.rs:Store.get",
            "src/lib.rs:generic calls src/lib.rs:Store.get",
            "src/lib.rs:generic calls src/lib.rs:Store.twice",
            "src/disk.rs:Disk inherits src/lib.rs:Store",
            "src/disk.rs:Disk.get overrides src/lib.rs:Store.get",
        ]
    )


def test_items_that_a_macro_wraps_are_read_and_other_arguments_are_not():
    project = """
        --- src/lib.rs
        cfg_net! {
            cfg_unix! {
                /// A socket.
                pub struct Socket { #[pin] fd: i32 }
            }
            pub fn open() -> Socket { todo!() }
        }
        impl Socket {
            cfg_net! { pub fn close(&self) {} }
        }
        bitflags! { pub struct Flags: u32 { const A = 1; } }
        fn template() {
            quote! { fn generated() {} }
            open().close();
        }
    """
    assert described(project) == snapshot(
        [
            "4 class Socket: pub struct Socket",
            "  A socket.",
            "4 field -Socket.fd: fd: i32",
            "6 function open: pub fn open() -> Socket",
            "9 method Socket.close: pub fn close(&self)",
            "12 function -template: fn template()",
        ]
    )
    assert "src/lib.rs:template -> src/lib.rs:Socket.close" in edges(project)


def test_a_generic_function_as_a_value_and_an_exported_macro_are_uses():
    project = """
        --- Cargo.toml
        [package]
        name = "shop"
        --- src/lib.rs
        mod checks;
        fn drop_it<T>() {}
        fn table() { let entry = drop_it::<u8>; }
        --- src/checks.rs
        #[macro_export]
        macro_rules! check { () => {} }
        --- tests/all.rs
        use shop::check;
    """
    assert edges(project, "references") == snapshot(["src/lib.rs:table -> src/lib.rs:drop_it"])
    assert edges(project, "imports") == snapshot(
        ["src/lib.rs -> src/checks.rs", "tests/all.rs -> src/lib.rs", "tests/all.rs -> src/checks.rs:check!"]
    )


def test_a_method_joins_a_type_that_an_inner_module_imports_from_the_same_file():
    project = """
        --- src/lib.rs
        struct Pipe;
        mod unix {
            use super::Pipe;
            impl Pipe { pub fn fd(&self) {} }
        }
        fn open(pipe: Pipe) { pipe.fd(); }
    """
    assert edges(project) == ["src/lib.rs:open -> src/lib.rs:Pipe.fd"]


def calls(project):
    """The calls of a one-file crate, without the path."""
    return sorted(each.replace("src/lib.rs:", "") for each in edges(project))


def test_patterns_give_their_names_the_types_of_payloads():
    project = """
        --- src/lib.rs
        struct A; impl A { fn go(&self) {} }
        struct B; impl B { fn go(&self) {} }
        struct Pair(A, B);
        enum E<T> { One(A, B), Named { b: B }, Any(T) }
        fn second(e: E<A>) { match e { E::One(_, x) => x.go(), _ => {} } }
        fn named() { if let E::Named { b } = unknown() { b.go() } }
        fn generic(e: E<A>) { let E::Any(x) = e else { return }; x.go() }
        fn numbered(pair: Pair) { pair.1.go() }
        fn skipped(all: (A, A, B)) { let (.., x) = all; x.go() }
        fn failed(result: Result<A, B>) { result.map_err(|error| error.go()); }
        fn ignored(all: Vec<(A, B)>) { all.iter().for_each(|(_, x)| x.go()) }
    """
    assert calls(project) == [
        "failed -> B.go",
        "generic -> A.go",
        "ignored -> B.go",
        "named -> B.go",
        "numbered -> B.go",
        "second -> B.go",
    ]


def test_chains_and_closures_are_followed_inside_a_projects_own_macros():
    project = """
        --- src/lib.rs
        macro_rules! ok { ($e:expr) => { match $e { Ok(value) => value, Err(error) => return Err(error) } } }
        struct Env; impl Env { fn go(&self) -> Result<Env, ()> { todo!() } fn stop(&self) {} }
        struct State; impl State { fn env(&self) -> &Env { todo!() } }
        fn chain(s: State) { ok!(s.env().go()).stop(); }
        fn tokens(s: State) { route!(GET => s.env().stop(), chain, (1, 2)); }
        fn closure() { case!(name, |env: Env| { env.stop() }); }
        impl State {
            getter!(depth, self.env().depth);
            fn later(&self) { self.env(); }
        }
    """
    assert calls(project) == [
        "State.later -> State.env",
        "chain -> Env.go",
        "chain -> Env.stop",
        "chain -> State.env",
        "chain -> ok!",
        "closure -> Env.stop",
        "tokens -> Env.stop",
        "tokens -> State.env",
    ]


def test_a_conversion_is_chosen_by_its_argument_and_a_range_gives_a_slice():
    project = """
        --- src/lib.rs
        mod more;
        pub struct V; impl V { fn reverse(&self) {} }
        impl From<u8> for V { fn from(_: u8) -> V { V } }
        impl From<&str> for V { fn from(_: &str) -> V { V } }
        fn byte() { V::from(1u8); }
        fn flag(on: bool) { V::from(on); }
        fn generated() { V::from(1.5f32); }
        fn unsure() { V::from(unknown()); }
        fn slice(xs: Vec<V>) { xs[1..].reverse(); }
        --- src/more.rs
        impl From<bool> for crate::V { fn from(_: bool) -> Self { todo!() } }
    """
    assert calls(project) == [
        "byte -> V.from",
        "flag -> src/more.rs:crate.V.from",
        "unsure -> V.from#2?",
        "unsure -> V.from?",
        "unsure -> src/more.rs:crate.V.from?",
    ]


def test_types_pass_through_generic_blocks_associated_types_aliases_and_deref():
    project = """
        --- src/lib.rs
        trait Fault { fn make() -> Self; }
        trait Sink { type Fault: Fault; fn put(&self); }
        struct Core<S> { sink: S }
        impl<T: Sink> Core<T> { fn bound(&self) { self.sink.put(); T::Fault::make(); } }
        impl<T> Core<T> { fn new(sink: T) -> Self { todo!() } fn get(&self) -> &T { &self.sink } }
        struct Row; impl Row { fn new() -> Row { Row } fn scan(&self) {} }
        type Line = Row;
        struct Guard; impl Deref for Guard { type Target = Row; fn deref(&self) -> &Self::Target { todo!() } }
        struct Rows; impl Iterator for Rows { type Item = Row; }
        fn inferred() { Core::new(Line::new()).get().scan() }
        fn forwarded(guard: Guard) { guard.scan() }
        fn adapted(rows: Rows) { rows.filter(|row| row.scan()); }
        fn visit<F: Fn(&Row)>(visitor: F) {}
        fn visited() { visit(|row| row.scan()) }
    """
    assert calls(project) == [
        "Core.bound -> Fault.make",
        "Core.bound -> Sink.put",
        "adapted -> Row.scan",
        "forwarded -> Row.scan",
        "inferred -> Core.get",
        "inferred -> Core.new",
        "inferred -> Row.new",
        "inferred -> Row.scan",
        "visited -> Row.scan",
        "visited -> visit",
    ]


def test_a_module_may_name_its_file_or_share_its_name_with_a_function():
    project = """
        --- src/lib.rs
        #[path = "sys/unix.rs"]
        mod sys;
        mod parse;
        mod app;
        pub use crate::parse::parse;
        --- src/sys/unix.rs
        pub fn open() {}
        --- src/parse.rs
        pub fn parse() {}
        --- src/app.rs
        fn run() { crate::sys::open(); crate::parse() }
    """
    assert edges(project) == ["src/app.rs:run -> src/sys/unix.rs:open", "src/app.rs:run -> src/parse.rs:parse"]


def test_the_standard_traits_are_called_where_the_language_calls_them():
    project = """
        --- src/lib.rs
        struct V;
        impl V { fn new() -> V { V } }
        impl Add for V { fn add(self, other: V) -> V { V } }
        impl Index<u8> for V { fn index(&self, at: u8) {} }
        impl IndexMut<u8> for V { fn index_mut(&mut self, at: u8) {} }
        impl Iterator for V { fn next(&mut self) {} }
        impl Drop for V { fn drop(&mut self) {} }
        impl fmt::Display for V { fn fmt(&self, out: &mut Formatter) {} }
        impl fmt::Debug for V { fn fmt(&self, out: &mut Formatter) {} }
        struct Fault;
        impl From<V> for Fault { fn from(v: V) -> Fault { Fault } }
        type Result<T> = std::result::Result<T, Fault>;
        fn sum(v: V) { v + v; }
        fn read(v: V) { v[0]; }
        fn write(v: V) { v[0] = 1; }
        fn each(v: V) { for _ in v {} }
        fn kept() { let v = V::new(); show(&v); }
        fn moved() -> V { let v = V::new(); v }
        fn shown(v: V) { println!("{} {v}", 1); }
        fn debugged(v: V) { format!("{{}} {:#?}", v); }
        fn tried(result: std::result::Result<u8, V>) -> Result<u8> { result?; }
        fn same(result: Result<u8>) -> Result<u8> { result?; unknown()?; }
        fn converted(v: V) -> Result<u8> { Err(v.into()) }
    """
    assert calls(project) == [
        "converted -> Fault.from",
        "debugged -> V.fmt#2",
        "each -> V.next",
        "kept -> V.drop",
        "kept -> V.new",
        "moved -> V.new",
        "read -> V.index",
        "shown -> V.fmt",
        "sum -> V.add",
        "tried -> Fault.from",
        "write -> V.index_mut",
    ]


def test_a_trait_adds_methods_to_a_primitive_and_a_generic_iterator_keeps_its_items():
    project = """
        --- src/lib.rs
        mod text;
        struct Row; impl Row { fn scan(&self) {} }
        struct Rows<T>(T);
        impl<U> Iterator for Rows<U> { type Item = U; }
        fn each(rows: Rows<Row>) { for row in rows { row.scan() } }
        fn shout(word: &str) { word.loud(); word.len(); u8::parse(); u8::from(unknown()); }
        --- src/text.rs
        impl Loud for str { fn loud(&self) {} }
        impl Parse for u8 { fn parse() {} }
        impl From<crate::Row> for u8 { fn from(row: crate::Row) {} }
    """
    assert calls(project) == ["each -> Row.scan", "shout -> src/text.rs:str.loud", "shout -> src/text.rs:u8.parse"]
