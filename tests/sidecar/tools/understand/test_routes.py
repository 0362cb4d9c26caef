from inline_snapshot import snapshot

from tests.support.projects import make_project, write_files
from tests.support.tools import ask, ask_json

PROJECT = """
    --- go.mod
    module shop
    --- main.go
    package main
    func main() {
        api := gin.Default().Group("/api")
        Users(api.Group("/users"))
        Orders(api.Group("/orders"))
    }
    --- routes.go
    package main
    func Users(r *gin.RouterGroup) { r.GET("/:id", user) }
    func Orders(r *gin.RouterGroup) { r.GET("/:id", order) }
    func Files(r *gin.RouterGroup) { r.GET("/files/*path", file) }
    func user() {}
    func order() {}
    func file() {}
"""


def test_a_url_finds_the_route_whose_whole_path_takes_it(tmp_path):
    project = make_project(tmp_path, PROJECT)
    assert ask(project, "understand", symbol="GET /api/orders/7") == snapshot("""\
GET /:id (route) routes.go:3-3
whole path: GET /api/orders/:id (prefix set at main.go:5)
```
func Orders(r *gin.RouterGroup) { r.GET("/:id", order) }
```
an entry point: requests reach it
callees:
  routes.go: order 6\
""")
    assert ask_json(project, "understand", symbol="/v1/files/a/b.png")["whole_paths"] == ["GET /…/files/*path"]
    assert ask(project, "explore", area="GET /api/users/:id").split("\n")[:2] == snapshot(
        ["matches:", "  routes.go:2: GET /api/users/:id"]
    )


def test_a_handler_is_called_by_the_whole_path_of_its_route(tmp_path):
    project = make_project(tmp_path, PROJECT)
    assert "routes.go: GET /api/users/:id 2" in ask(project, "understand", symbol="user")
    assert "routes.go: GET /api/users/:id 2" in ask(project, "prepare_change", symbol="user")
    write_files(tmp_path, "--- main.go\npackage main\n")
    assert "routes.go: GET /…/:id 2" in ask(project, "understand", symbol="user")
