import pytest
from inline_snapshot import snapshot

from tests.support.graphs import described, edges


def test_names_lines_and_docs_are_exact_after_multibyte_text():
    project = """
        --- cart.cc
        namespace shop::v1 {
        /// Holds items → and prices.
        class SHOP_EXPORT Cart : public Base {
         public:
          Cart(int total = 0);
          const Item& add(const std::string& name, int count = 1) const;
          int total_;
        };
        }
        void Other::run() {}
        TEST_F(CartTest, Adds) {}
    """
    assert described(project) == snapshot(
        [
            "1 namespace shop.v1: namespace shop::v1",
            "3 class shop.v1.Cart: class SHOP_EXPORT Cart : public Base",
            "  Holds items → and prices.",
            "5 method shop.v1.Cart.Cart: Cart(int total = 0)",
            "  total positional?",
            "6 method shop.v1.Cart.add: const Item& add(const std::string& name, int count = 1) const",
            "  name positional, count positional?",
            "7 field shop.v1.Cart.total_: int total_",
            "10 method Other.run: void Other::run()",
            "11 method CartTest.Adds: TEST_F(CartTest, Adds)",
            "   positional,  positional",
        ]
    )


def test_unknown_receivers_and_namesakes_elsewhere_get_no_edge():
    project = """
        --- web/nav.h
        namespace web { inline void navigate() {} }
        --- web/page.cc
        #include "nav.h"
        namespace web { void show(other::Log& log) { navigate(); log.print(); } }
        --- admin/nav.h
        namespace admin { inline void navigate() {} struct Log { void print() {} }; }
    """
    assert edges(project) == snapshot(["web/page.cc:web.show -> web/nav.h:web.navigate"])


def test_constructors_fields_and_results_carry_types():
    project = """
        --- db.h
        namespace data {
        struct Row { void scan() {} };
        class Db {
         public:
          Db(int size);
          std::vector<Row> rows();
          void put(Row row) {}
          void put(int key, int value) {}
        };
        template <class T> struct Box { T get() {} };
        }
        --- db.cc
        #include "db.h"
        namespace data {
        Db::Db(int size) {}
        std::vector<Row> Db::rows() { put(1, 2); }
        }
        --- app.cc
        #include "db.h"
        using namespace data;
        class App {
          std::unique_ptr<Db> db_;
          App() : db_(std::make_unique<Db>(1)) {}
          void loop() { for (auto& row : db_->rows()) row.scan(); }
          void boxed(data::Box<Row> box) { auto row = box.get(); row.scan(); }
          void local(int size) { Db db(size); db.put(Row{}); }
        };
    """
    assert edges(project) == snapshot(
        [
            "db.cc:data.Db.rows -> db.h:data.Db.put#2",
            "app.cc:App.App -> db.cc:data.Db.Db",
            "app.cc:App.App -> db.h:data.Db.Db",
            "app.cc:App.App -> db.h:data.Db",
            "app.cc:App.loop -> db.cc:data.Db.rows",
            "app.cc:App.loop -> db.h:data.Db.rows",
            "app.cc:App.loop -> db.h:data.Row.scan",
            "app.cc:App.boxed -> db.h:data.Box.get",
            "app.cc:App.boxed -> db.h:data.Row.scan",
            "app.cc:App.local -> db.cc:data.Db.Db",
            "app.cc:App.local -> db.h:data.Db.Db",
            "app.cc:App.local -> db.h:data.Db",
            "app.cc:App.local -> db.h:data.Db.put",
            "app.cc:App.local -> db.h:data.Row",
        ]
    )


def test_a_function_passed_as_a_value_is_a_reference():
    project = """
        --- a.cc
        struct S { void serve() {} };
        void handle() {}
        void start() { spawn(handle, &S::serve); }
    """
    assert edges(project, "references") == snapshot(["a.cc:start -> a.cc:handle", "a.cc:start -> a.cc:S.serve"])


def test_bases_and_overrides_are_found():
    project = """
        --- store.h
        class Store { public: Store(int size) {} virtual void get(int key) = 0; virtual void close() {} };
        class Disk : public Store { Disk() : Store(1) {} void get(int key) override; };
        --- disk.cc
        #include "store.h"
        void Disk::get(int key) { Store::close(); }
    """
    assert edges(project, "inherits", "overrides", "calls") == snapshot(
        [
            "store.h:Disk inherits store.h:Store",
            "store.h:Disk.Disk calls store.h:Store.Store",
            "store.h:Disk.Disk calls store.h:Store",
            "store.h:Disk.get overrides store.h:Store.get",
            "disk.cc:Disk.get calls store.h:Store.close",
            "disk.cc:Disk.get overrides store.h:Disk.get",
        ]
    )


LIBRARY = """
    --- lib.h
    void Warn(int level);
    namespace ns {
    struct E { E(); E(int a, int b); void Dump(); static E* Make(); };
    void show(E e);
    namespace detail { void deep(); }
    inline namespace v1 { void versioned(); }
    struct Part { void run(); };
    }
    using ns::E;
    namespace short_name = ns::detail;
    typedef std::map<int, E*> Paths;
    typedef ns::E Alias;
    template <class T> struct Base { static T* get(); typedef T Value; };
    template <class T> T* Cast(void* from);
    struct Holder { auto late() -> E*; template <class T> T as(); std::vector<E> rows[2]; };
    --- user.cc
    #include "lib.h"
"""


def called(project):
    """The keys of what `f` calls."""
    pairs = (each.split(" -> ") for each in edges(project))
    return {target.partition(":")[2] for source, target in pairs if source.endswith((":f", ".f"))}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("struct S { void Warn(int level); void f() { ::Warn(1); } };", "Warn"),
        ("void f(std::vector<E*> v) { for (std::vector<E*>::iterator it = v.begin();;) (*it)->Dump(); }", "ns.E.Dump"),
        ("void f(Paths paths) { Paths::const_iterator it = paths.find(1); it->second->Dump(); }", "ns.E.Dump"),
        ("void f(Paths paths) { for (auto& [key, e] : paths) e->Dump(); }", "ns.E.Dump"),
        ("void f(std::list<E> v) { std::find(v.begin(), v.end(), 1)->Dump(); }", "ns.E.Dump"),
        ("void f(int a, int b) { E x(a, b); }", "ns.E ns.E.E#2"),
        ("void f(int k) { switch (k) { case 1: E x(1, 2); } }", "ns.E ns.E.E#2"),
        ("void f() { Alias(1, 2); }", "ns.E ns.E.E#2"),
        ("struct Derived : E {}; void f() { Derived made; }", "Derived"),
        ("void f() { if (auto e = E::Make()) e->Dump(); }", "ns.E.Make ns.E.Dump"),
        ("void f(void* p) { Cast<E>(p)->Dump(); }", "Cast ns.E.Dump"),
        ("void f(Holder h) { h.as<E>().Dump(); }", "Holder.as ns.E.Dump"),
        ("void f(Holder h) { h.late()->Dump(); }", "Holder.late ns.E.Dump"),
        ("void f(Holder h) { h.rows[0].front().Dump(); }", "ns.E.Dump"),
        ("void f(Base<E>::Value& value) { value.Dump(); }", "ns.E.Dump"),
        ("void f() { Base<E>::get()->Dump(); }", "Base.get ns.E.Dump"),
        ("void f(std::unique_ptr<E>* out) { out->get()->Dump(); }", "ns.E.Dump"),
        ("void f(E e) { show(e); }", "ns.show"),
        ("struct K { int cmp(E e); int cmp(K k); }; int K::cmp(K k) {} void f(K k, E e) { k.cmp(e); }", "K.cmp"),
        ("struct K { K(); K(int n); static K f() { return K(1); } }; K::K() {}", "K K.K"),
        ("void put(); void put(int a, int b = 0); void put(int a, int b) {} void f() { put(1); }", "put#2"),
        ("struct K { K(); NO_COPY(K); }; K::K() = default; void f() { K made; }", "K K.K"),
        ("void twice(); void twice(); void f() { twice(); }", "twice"),
        ("struct K { int at(); int at() const; }; void f(const K& k) { k.at(); }", "K.at#2"),
        ("struct K { int at(); int at() const; void f() { at(); } };", "K.at"),
        ("struct K { int at(); int at() const; K* other; void f() { other->at(); } };", "K.at? K.at#2?"),
        ("void f(int number) { show(number); }", ""),
        ("void f() { short_name::deep(); ns::versioned(); }", "ns.detail.deep ns.versioned"),
        ("void ns::Part::f() { detail::deep(); }", "ns.detail.deep"),
        ("namespace ns { void show(int a, int b) {} void f(E e) { show(e); } }", "ns.show"),
        ('void put(int n); void put(const char* s); void f() { put("text"); }', "put#2"),
    ],
)
def test_names_and_types_are_followed_as_the_compiler_does(code, expected):
    assert called(f"{LIBRARY}    {code}\n") == set(expected.split())


def test_a_header_opens_a_namespace_and_the_included_namesake_wins():
    project = """
        --- a/stub.h
        namespace port { void lock(); }
        --- b/real.h
        namespace port { void lock(); }
        using namespace port;
        --- a/user.cc
        #include "../b/real.h"
        void f() { lock(); }
        void g() { port::lock(); }
    """
    assert edges(project) == ["a/user.cc:f -> b/real.h:port.lock", "a/user.cc:g -> b/real.h:port.lock"]


OPERATORS = """
    --- v.h
    struct Cursor { Item& operator*(); };
    struct Item { void use(); };
    struct V {
      ~V();
      V operator+(const V& other);
      V& operator=(const V& other);
      V& operator<<(int number);
      Item& operator[](int at);
      Item* operator->();
      Cursor begin();
      Cursor end();
      friend bool operator<(const V& a, const V& b) { return true; }
    };
    bool operator==(const V& a, const V& b);
    V& operator<<(V& out, const Item& item);
    std::ostream& operator<<(std::ostream& out, const V& v);
    struct Both { V object; V* pointer; V* find(); };
    --- user.cc
    #include "v.h"
"""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("(a + a)[0].use();", "V.operator+ V.operator[] Item.use"),
        ("a == both.object;", "operator=="),
        ("a < a;", "V.operator<"),
        ("a = a;", "V.operator="),
        ("a << 1;", "V.operator<<"),
        ("a << item;", "operator<<"),
        ("std::cout << 1 << *p;", "operator<<#2"),
        ("a->use();", "V.operator-> Item.use"),
        ("for (auto& each : a) each.use();", "V.begin V.end Item.use"),
        ("V local;", "V V.~V"),
        ("delete p;", "V.~V"),
        ("p == p; p[0]; p + 1; p = p; V* other; V& same = a; auto q = &a; q == p;", ""),
        ("both.pointer == both.pointer; both.pointer[0]; both.find() == p;", "Both.find"),
        ("std::cout << p; all[0] == all[1]; all.front() == p;", ""),
    ],
)
def test_operators_and_destructors_are_called_on_objects_and_not_on_pointers(body, expected):
    code = f"    void f(V& a, V* p, Item& item, Both& both, std::vector<V*> all) {{ {body} }}\n"
    assert called(OPERATORS + code) == set(expected.split())


def test_macros_around_declarations_hide_nothing():
    project = """
        --- lib.h
        LIB_BEGIN_NAMESPACE
        class Widget {
          Q_OBJECT
         public:
          LIB_CONSTEXPR int size() const LIB_NOEXCEPT;
          LIB_DEPRECATED Widget* parent() LIB_REQUIRES(lock);
          static int WINAPI count();
        };
        LIB_END_NAMESPACE
        --- user.cc
        #include "lib.h"
        #define LEAVE(x) return
        void f(Widget* w) { if (w) LEAVE(w->parent()->size()); Widget::count(); }
    """
    assert called(project) == {"LEAVE", "Widget.size", "Widget.parent", "Widget.count"}
