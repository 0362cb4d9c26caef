from inline_snapshot import snapshot

from store.code.languages.registry import definitions, load_language
from store.code.model.languages import language_of
from store.code.resolution.changes import changed_keys
from store.code.resolution.resolver import Resolver
from tests.support.graphs import Files, edges


def routes(project):
    found = (
        each for path, text in Files(project).paths.items() for each in definitions(language_of(path), text.encode())
    )
    return [each.signature for each in found if each.kind == "route"]


def test_django_routes_use_their_views():
    project = """
        --- shop/views.py
        def index(request): ...
        class Detail: ...
        --- shop/urls.py
        from django.urls import path, re_path
        from . import views
        urlpatterns = [path("", views.index), re_path(r"^item/(?P<id>[0-9]+)/$", views.Detail.as_view())]
        os.path("not", "a route")
    """
    assert routes(project) == snapshot(["/", "/item/(?P<id>[0-9]+)/"])
    assert [each for each in edges(project, "references") if "views.py:" in each] == snapshot(
        ["shop/urls.py:/item/(?P<id>[0-9]+)/ -> shop/views.py:Detail", "shop/urls.py:/ -> shop/views.py:index"]
    )


def test_flask_and_fastapi_routes_call_the_functions_that_they_decorate():
    project = """
        --- app.py
        router = APIRouter(prefix="/users")
        @app.route("/login", methods=["GET", "POST"])
        def login(): client.get("/elsewhere")
        @router.get("/{id}")
        async def read(id): ...
    """
    assert routes(project) == snapshot(["GET POST /login", "GET /users/{id}"])
    assert edges(project) == snapshot(["app.py:/login -> app.py:login", "app.py:GET /users/{id} -> app.py:read"])


def test_express_routes_own_what_their_handlers_use_and_requests_are_no_routes():
    project = """
        --- app.js
        function list() {}
        function save() {}
        app.get('/users', list);
        api.post('/users', async (request) => { save(); });
        router.route('/books').get(list).put(save);
        axios.get('/users', options);
    """
    assert routes(project) == snapshot(["GET /users", "POST /users", "/books"])
    assert edges(project, "calls", "references") == snapshot(
        [
            "app.js:GET /users references app.js:list",
            "app.js:POST /users calls app.js:save",
            "app.js:/books references app.js:list",
            "app.js:/books references app.js:save",
        ]
    )


METEOR = """
    --- server/boards.js
    function archive() {}
    Meteor.startup(() => {
      Meteor.methods({ 'boards.move'(id) { archive(); }, board: async function () {}, archive });
    });
    Meteor.publish('board', function (id) {});
    --- client/board.js
    function move() { Meteor.call('boards.move', 1); Meteor.call('unknown'); }
    async function load() { await Meteor.callAsync("board"); Meteor.call('archive'); }
    function created() { this.subscribe('board', 1); }
"""


def test_meteor_calls_and_subscriptions_reach_their_own_kind_of_endpoint():
    assert edges(METEOR) == snapshot(
        [
            "server/boards.js:boards.move -> server/boards.js:archive",
            "client/board.js:move -> server/boards.js:boards.move",
            "client/board.js:load -> server/boards.js:board",
            "client/board.js:load -> server/boards.js:archive#2",
            "client/board.js:created -> server/boards.js:board#2",
        ]
    )


def test_a_caller_by_string_is_resolved_again_when_its_endpoint_arrives():
    files = Files(METEOR)
    alone = Resolver(Files({"client/board.js": files.paths["client/board.js"]}), load_language).resolve(
        "client/board.js"
    )
    assert alone.depends & changed_keys("server/boards.js", None, files.facts("server/boards.js"), load_language)
