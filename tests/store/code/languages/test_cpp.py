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
