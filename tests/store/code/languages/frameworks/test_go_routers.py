from inline_snapshot import snapshot

from tests.support.graphs import served


def routes_in(body, library="net/http"):
    source = f'package app\nimport "{library}"\nfunc list() {{}}\nfunc auth() {{}}\nfunc main() {{\n{body}\n}}\n'
    return served({"main.go": source})


def test_net_http_patterns_may_begin_with_a_method():
    body = """
        http.HandleFunc("/", list)
        mux.HandleFunc("GET /items/{id}", func(w http.ResponseWriter, r *http.Request) { list() })
        mux.Handle("POST /items", http.HandlerFunc(list))
    """
    assert routes_in(body) == snapshot(["/ calls list", "GET /items/{id} calls list", "POST /items references list"])


def test_a_group_holds_in_its_own_block():
    body = """
        v1 := r.Group("/v1")
        { g := v1.Group("/a", auth); g.GET("", auth, list) }
        { g := v1.Group(name); g.POST("/:id", list) }
        v1.Handle("PUT", "/b", list)
    """
    assert routes_in(body, "github.com/gin-gonic/gin") == snapshot(
        ["GET /v1/a calls list references auth", "POST /v1/…/:id calls list", "PUT /v1/b calls list"]
    )


def test_echo_lists_its_handler_before_its_middleware():
    assert routes_in('e.GET("/a", list, auth).Name = "a"', "github.com/labstack/echo/v4") == snapshot(
        ["GET /a calls list references auth"]
    )


def test_closures_nest_their_prefixes():
    body = """
        r.Route("/a", func(r chi.Router) {
            r.Group(func(r chi.Router) { r.With(auth).Get("/{id}", list) })
            r.Method(http.MethodPut, "/b", list)
        })
        r.Post("/c", list)
    """
    assert routes_in(body, "github.com/go-chi/chi/v5") == snapshot(
        ["GET /a/{id} calls list", "PUT /a/b calls list", "POST /c calls list"]
    )


def test_gorilla_takes_methods_and_paths_from_the_chain():
    body = """
        s.api = r.PathPrefix("/api").Subrouter()
        s.api.HandleFunc("/a", list).Methods("GET", http.MethodPost)
        s.api.Methods("PUT").Path("/b").HandlerFunc(list)
    """
    assert routes_in(body, "github.com/gorilla/mux") == snapshot(
        ["GET /api/a calls list", "POST /api/a calls list", "PUT /api/b calls list"]
    )


def test_requests_look_ups_and_tests_make_no_routes():
    body = """
        reply, err := client.Post("/items", body)
        if err := api.Get("/items", &out); err != nil {}
        cache.Put(key, value)
        header.Add("GET", "/x")
    """
    assert routes_in(body) == []
    assert routes_in('r.GET("/a", list)', "testing") == []
