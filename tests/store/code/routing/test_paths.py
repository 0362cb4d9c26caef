from pathlib import Path

from inline_snapshot import snapshot

from store.code.query.names import routes
from store.code.routing.paths import RoutePaths
from tests.support.indexing import indexed


def whole(root, project):
    reader = indexed(root, project)
    paths = RoutePaths(reader, lambda path: Path(root, path).read_text(encoding="utf-8"))
    return [" or ".join(each.name for each in paths.of(route)) for route in routes(reader)]


def test_django_follows_includes_to_the_root_and_no_further(tmp_path):
    project = """
        --- site/settings.py
        ROOT_URLCONF = "site.urls"
        --- site/urls.py
        from blog import urls as blog_urls
        extra = [path("a/", view)]
        urlpatterns = [
            path("shop/", include("shop.urls")),
            re_path(r"^blog-", include(blog_urls)),
            path("x/", include([path("y/", include(extra))])),
        ]
        urlpatterns += i18n_patterns(path("about/", view))
        --- shop/urls.py
        urlpatterns = [path("<int:id>/", view)]
        --- blog/urls.py
        urlpatterns = [path("posts/", view)]
        --- plugin/urls.py
        urlpatterns = [path("hook/", view)]
    """
    assert whole(tmp_path, project) == snapshot(
        ["/blog-posts/", "/…/hook/", "/shop/<int:id>/", "/x/y/a/", "/shop/", "/blog-", "/x/", "/x/y/", "/…/about/"]
    )


def test_python_routers_add_their_own_prefix_unless_a_registration_replaces_it(tmp_path):
    project = """
        --- api/users.py
        router = APIRouter(prefix="/users")
        @router.get("/{id}")
        def read(id): ...
        --- api/main.py
        from api import users
        router = APIRouter()
        router.include_router(users.router, prefix="/v1")
        router.include_router(users.router, prefix=settings.OLD)
        app = FastAPI()
        app.include_router(router, prefix="/api")
        --- web/auth/__init__.py
        bp = Blueprint("auth", __name__, url_prefix="/replaced")
        --- web/auth/views.py
        from web.auth import bp
        @bp.route("/login", methods=["GET", "POST"])
        def login(): ...
        --- web/__init__.py
        def create_app():
            app = Flask(__name__)
            from web.auth import bp as auth
            app.register_blueprint(auth, url_prefix="/auth")
    """
    assert whole(tmp_path, project) == snapshot(
        ["GET /api/v1/users/{id} or GET /api/…/users/{id}", "GET POST /auth/login"]
    )


def test_express_follows_use_through_either_kind_of_module(tmp_path):
    project = """
        --- app.js
        import tags from './tags';
        const users = require('./users');
        const app = express(), api = express.Router();
        api.use('/users', auth, users).use('/tags', tags);
        app.use('/api', api);
        require('./health')(app);
        --- health.js
        module.exports = function (app) { app.get('/health', () => {}); };
        --- loose.js
        const router = express.Router();
        router.get('/lost', () => {});
        --- tags.js
        const router = Router();
        router.post('/new', () => {});
        export default router;
        --- users.js
        const router = express.Router();
        router.get('/:id', () => {});
        module.exports = router;
    """
    assert whole(tmp_path, project) == snapshot(
        ["GET /health", "GET /…/lost", "POST /api/tags/new", "GET /api/users/:id"]
    )


def test_go_follows_parameters_results_fields_and_stripped_prefixes(tmp_path):
    project = """
        --- go.mod
        module app
        --- main.go
        package main
        import ("net/http"; "app/parts")
        type Server struct { api chi.Router }
        func main() {
            r := chi.NewRouter()
            r.Mount("/admin", parts.Admin())
            r.Route("/users", parts.Users)
            s := Server{api: r.Route("/v1", nil)}
            parts.Tags(nil, s.api)
            files := http.NewServeMux()
            files.HandleFunc("GET /logo", show)
            r.Handle("/files/", http.StripPrefix("/files", logged(files)))
        }
        --- parts/parts.go
        package parts
        import "net/http"
        func Admin() http.Handler { r := chi.NewRouter(); r.Get("/stats", show); return r }
        func Users(r chi.Router) { r.Get("/{id}", show) }
        func Tags(db *DB, r chi.Router) { r.Get("/tags", show) }
        func Spare(r chi.Router) { r.Get("/spare", show) }
    """
    assert whole(tmp_path, project) == snapshot(
        ["GET /files/logo", "/files/", "GET /admin/stats", "GET /users/{id}", "GET /v1/tags", "GET /…/spare"]
    )


def test_a_go_router_is_not_taken_for_the_root_beside_a_mount_of_something_unknown(tmp_path):
    project = """
        --- go.mod
        module app
        --- main.go
        package main
        func serve(r chi.Router, part Part) { r.Mount("/part", part.Routes()) }
        --- users.go
        package main
        import "net/http"
        func (u Users) Routes() http.Handler { r := chi.NewRouter(); r.Get("/users", show); return r }
    """
    assert whole(tmp_path, project) == ["GET /…/users"]


def test_controllers_inherit_prefixes_and_take_the_applications(tmp_path):
    project = """
        --- dotnet/Base.cs
        [Route("api/[controller]")] public abstract class Base : ControllerBase {
          [HttpGet("count")] public void N() {} }
        --- dotnet/Items.cs
        public class ItemsController : Base { [HttpGet("{id}")] public void Get() {} }
        --- dotnet/Program.cs
        var app = builder.Build();
        app.MapGroup("/v2").MapTodos();
        static class Todos { static void MapTodos(this IEndpointRouteBuilder to) { to.MapGet("/todos", () => 1); } }
        --- java/src/main/resources/application.yml
        server:
          servlet:
            context-path: /shop
        --- java/src/main/java/Carts.java
        @RequestMapping("/v1") abstract class Versioned {}
        class Carts extends Versioned { @GetMapping("/carts") void list() {} }
        --- nest/main.ts
        app.setGlobalPrefix('api', { exclude: ['health'] });
        --- nest/cats.ts
        @Controller() class Cats { @Get('cats') list() {} @Get('health') health() {} }
    """
    assert whole(tmp_path, project) == snapshot(
        [
            "GET /api/Items/count",
            "GET /api/Items/{id}",
            "GET /v2/todos",
            "GET /shop/v1/carts",
            "GET /api/cats",
            "GET /health",
        ]
    )


def test_a_routes_file_takes_the_prefix_under_which_it_is_loaded(tmp_path):
    project = """
        --- bootstrap/app.php
        <?php Application::configure()->withRouting(
            web: __DIR__.'/../routes/web.php', api: __DIR__.'/../routes/api.php');
        --- routes/api.php
        <?php Route::get('users', 'Users@index');
        Route::prefix('v2')->group(function () { require __DIR__.'/second.php'; });
        --- routes/second.php
        <?php Route::get('tags', 'Tags@index');
        --- routes/spare.php
        <?php Route::get('spare', 'Tags@index');
        --- config/routes.rb
        Rails.application.routes.draw do
          scope("/staff") { draw :admin }
          mount Blog::Engine => "/blog"
        end
        --- config/routes/admin.rb
        resources :reports, only: :index
        --- engines/blog/config/routes.rb
        Blog::Engine.routes.draw { resources :posts, only: :index }
    """
    assert whole(tmp_path, project) == snapshot(
        ["GET /staff/reports", "GET /blog/posts", "GET /api/users", "GET /api/v2/tags", "GET /…/spare"]
    )


def test_next_serves_pages_and_handlers_by_their_place(tmp_path):
    page = "export default function Page() {}"
    project = f"""
        --- site/next.config.js
        module.exports = {{ basePath: '/docs' }};
        --- site/src/app/(shop)/items/[id]/page.tsx
        {page}
        --- site/src/app/_drafts/page.tsx
        {page}
        --- site/src/app/api/items/route.ts
        export function GET() {{}}
        const handler = make();
        export {{ handler as POST }};
        --- site/src/pages/_app.tsx
        {page}
        --- site/src/pages/blog/index.tsx
        {page}
        --- site/src/pages/api/ping.ts
        {page}
        --- spa/src/pages/Home.tsx
        {page}
    """
    assert whole(tmp_path, project) == snapshot(
        ["GET /docs/items/[id]", "GET /docs/api/items", "POST /docs/api/items", "/docs/api/ping", "GET /docs/blog"]
    )
