from inline_snapshot import snapshot

from tests.support.graphs import described, edges


def test_names_lines_and_docs_are_exact_after_multibyte_text():
    project = """
        --- shop/cart.go
        package shop
        // Cart holds items → and prices.
        type Cart struct { Items []string; total int }
        // Add puts one in.
        func (c *Cart) Add(name, note string, tags ...string) error { return nil }
    """
    assert described(project) == snapshot(
        [
            "3 class Cart: Cart struct",
            "  Cart holds items → and prices.",
            "3 field Cart.Items: Items []string",
            "3 field -Cart.total: total int",
            "5 method Cart.Add: func (c *Cart) Add(name, note string, tags ...string) error",
            "  name positional, note positional, tags rest?",
            "  Add puts one in.",
        ]
    )


def test_unknown_receivers_and_namesakes_elsewhere_get_no_edge():
    project = """
        --- go.mod
        module example.com/m
        --- web/nav.go
        package main
        func navigate() {}
        --- web/main.go
        package main
        import "github.com/other/log"
        func main() { navigate(); log.New().Print() }
        --- admin/nav.go
        package main
        func navigate() {}
        --- web/stub_test.go
        package main
        type stub struct{}
        func (stub) Print() {}
    """
    assert edges(project) == snapshot(["web/main.go:main -> web/nav.go:navigate"])


def test_constructors_fields_and_results_carry_types():
    project = """
        --- go.mod
        module example.com/m/v2
        --- store/db.go
        package store
        type DB struct{}
        func Open() (*DB, error) { return &DB{}, nil }
        --- store/query.go
        package store
        type Row struct{}
        func (d *DB) Rows() []Row { return nil }
        func (r Row) Scan() {}
        func (r Row) Skip() {}
        --- app/app.go
        package app
        import st "example.com/m/v2/store"
        type App struct { *st.DB; byName map[string]st.Row }
        func run(a App) {
            db, _ := st.Open()
            for _, row := range db.Rows() { row.Scan() }
        }
        func (a *App) promoted() {
            a.Rows()
            if row, ok := a.byName["x"]; ok { row.Skip() }
        }
        func switched(x any) {
            switch row := x.(type) {
            case st.Row:
                row.Scan()
            }
        }
    """
    assert edges(project) == snapshot(
        [
            "store/db.go:Open -> store/db.go:DB",
            "app/app.go:run -> store/db.go:Open",
            "app/app.go:run -> store/query.go:DB.Rows",
            "app/app.go:run -> store/query.go:Row.Scan",
            "app/app.go:App.promoted -> store/query.go:DB.Rows",
            "app/app.go:App.promoted -> store/query.go:Row.Skip",
            "app/app.go:switched -> store/query.go:Row.Scan",
        ]
    )


def test_a_function_passed_as_a_value_is_a_reference():
    project = """
        --- a.go
        package a
        type S struct { Handler func() }
        func (s *S) serve() {}
        func Handler() {}
        func start(s *S) { pool.Go(s.serve); _ = S{Handler: start} }
    """
    assert edges(project, "references") == snapshot(
        [
            "a.go:start -> a.go:S",
            "a.go:start -> a.go:S.serve",
            "a.go:start -> a.go:S.Handler",
            "a.go:start -> a.go:start",
        ]
    )


def test_a_type_implements_the_interfaces_whose_methods_it_has():
    project = """
        --- go.mod
        module m
        --- use/use.go
        package use
        type Closer interface { Close() error }
        type Store interface { Closer; Get(key string) string }
        --- disk/disk.go
        package disk
        type Disk struct{}
        func (Disk) Get(key string) string { return "" }
        func (Disk) Close() error { return nil }
        type Half struct{}
        func (Half) Get(key string) string { return "" }
    """
    assert edges(project, "overrides") == snapshot(
        ["disk/disk.go:Disk.Get -> use/use.go:Store.Get", "disk/disk.go:Disk.Close -> use/use.go:Closer.Close"]
    )


def test_a_package_is_known_by_its_own_name_and_not_by_its_folder():
    project = """
        --- go.mod
        module m
        --- grain-api/api.go
        package grainapi
        type Client struct{}
        func (Client) Send() {}
        func Dial() {}
        --- core/v1/types.go
        package v1
        func Dial() {}
        --- app/app.go
        package app
        import ("m/grain-api"; "m/core/v1")
        func run(client grainapi.Client) { grainapi.Dial(); client.Send(); other.Dial() }
        func versioned() { v1.Dial() }
    """
    assert edges(project) == [
        "app/app.go:run -> grain-api/api.go:Dial",
        "app/app.go:run -> grain-api/api.go:Client.Send",
        "app/app.go:versioned -> core/v1/types.go:Dial",
    ]


def test_only_the_variant_in_the_callers_build_is_resolved():
    project = """
        --- fast.go
        //go:build !(purego || plan9) && go1.21
        package a
        func sum() {}
        --- pure.go
        //go:build purego
        package a
        func sum() {}
        --- sum_plan9.go
        package a
        func sum() {}
        --- main.go
        package a
        func main() { sum() }
        --- boot_plan9_386.go
        package a
        func boot() { sum() }
        --- pure_test.go
        //go:build purego
        package a
        func check() { sum() }
    """
    found = edges(project)
    assert [each for each in found if not each.endswith("?")] == [
        "main.go:main -> fast.go:sum",
        "boot_plan9_386.go:boot -> sum_plan9.go:sum",
        "pure_test.go:check -> pure.go:sum",
    ]
    assert len(found) == 9


def test_defer_go_and_a_range_over_a_function_are_calls():
    project = """
        --- a.go
        package a
        import "iter"
        type Row struct{}
        func (Row) Scan() {}
        func (Row) Skip() {}
        type Table struct{ rows []Row }
        func (Table) All(yield func(Row) bool) {}
        func (Table) Numbered() iter.Seq2[int, Row] { return nil }
        func later(row Row) { defer row.Scan(); go row.Skip() }
        func each(t Table) { for row := range t.All { row.Scan() } }
        func pairs(t Table) { for _, row := range t.Numbered() { row.Skip() } }
        func plain(t Table) { for range t.rows {} }
    """
    assert sorted(each.replace("a.go:", "") for each in edges(project)) == [
        "each -> Row.Scan",
        "each -> Table.All",
        "later -> Row.Scan",
        "later -> Row.Skip",
        "pairs -> Row.Skip",
        "pairs -> Table.Numbered",
    ]


def test_a_generic_function_is_called_with_its_type_and_a_local_hides_a_name_only_afterwards():
    project = """
        --- lib.go
        package app
        type Row struct{}
        func (Row) Scan() {}
        func As[T any](from any) T { panic(from) }
        func Zero[T any]() T { panic(0) }
        func sum() int { return 0 }
        --- app.go
        package app
        func one(x any) { As[Row](x).Scan() }
        func none() { Zero[Row]().Scan() }
        func shadow() { sum := sum(); _ = sum }
    """
    assert sorted(edges(project)) == [
        "app.go:none -> lib.go:Row.Scan",
        "app.go:none -> lib.go:Zero",
        "app.go:one -> lib.go:As",
        "app.go:one -> lib.go:Row.Scan",
        "app.go:shadow -> lib.go:sum",
    ]
