"""Tests the routes that annotations declare: Spring's, ASP.NET's and NestJS's."""

from inline_snapshot import snapshot

from tests.support.graphs import served


def test_spring_joins_the_mappings_of_a_class_and_its_methods():
    project = """
        --- Users.java
        @RestController @RequestMapping(path = "/users")
        class Users {
          static final String BY_ID = "/{id}";
          @GetMapping void list() {}
          @PutMapping(BY_ID + "/name") void rename() {}
          @RequestMapping(value = {"a", "b"}, method = {RequestMethod.GET, POST}) void both() {}
          @DeleteMapping(Paths.ALL) void clear() {}
          // @GetMapping("/old")
          void helper() { String text = "@GetMapping"; }
        }
        @FeignClient("billing") interface Billing { @GetMapping("/bills") void bills(); }
        --- Tags.kt
        @RestController
        @RequestMapping("/tags")
        class Tags {
            @GetMapping(value = ["/{tag}", "/$other"])
            fun show() = 1
            @PostMapping
            fun add() {}
        }
    """
    assert served(project) == snapshot(
        [
            "GET /users calls Users.list",
            "PUT /users/{id}/name calls Users.rename references Users.BY_ID",
            "GET /users/a calls Users.both",
            "GET /users/b calls Users.both",
            "POST /users/a calls Users.both",
            "POST /users/b calls Users.both",
            "DELETE /users/… calls Users.clear",
            "GET /tags/{tag} calls Tags.show",
            "GET /tags/… calls Tags.show",
            "POST /tags calls Tags.add",
        ]
    )


def test_aspnet_fills_in_tokens_and_leaves_conventional_actions_alone():
    project = """
        --- Controllers.cs
        [ApiController, Route("api/[controller]")]
        public class ItemsController : ControllerBase {
          [HttpGet] public void List() {}
          [Authorize, HttpPut("{id:int}", Name = "put")] public void Put(int id) {}
          [HttpPost] [Route("[action]")] public void ImportAsync() {}
          [HttpGet("~/health")] public void Health() {}
        }
        public class HomeController : Controller { [HttpPost] public void Save() {} }
    """
    assert served(project) == snapshot(
        [
            "GET /api/Items calls ItemsController.List",
            "PUT /api/Items/{id:int} calls ItemsController.Put",
            "POST /api/Items/Import calls ItemsController.ImportAsync",
            "GET /health calls ItemsController.Health",
        ]
    )


def test_minimal_apis_take_the_prefixes_of_their_groups():
    project = """
        --- Program.cs
        var app = builder.Build();
        var todos = app.MapGroup("/api").MapGroup("todos").WithTags("Todos");
        todos.MapGet("/", Todos.List).RequireAuthorization();
        todos.MapDelete($"/{{id}}", (int id) => Todos.Remove(id));
        app.MapMethods("/ping", new[] { "HEAD", "GET" }, Todos.List);
        --- Todos.cs
        static class Todos { public static void List() {} public static void Remove(int id) {} }
    """
    assert served(project) == snapshot(
        [
            "GET /api/todos calls Todos.List references Todos",
            "DELETE /api/todos/{id} calls Todos.Remove references Todos",
            "HEAD /ping calls Todos.List",
            "GET /ping calls Todos.List references Todos",
        ]
    )


def test_nest_joins_the_decorators_of_a_controller_and_its_methods():
    project = """
        --- cats.ts
        @Controller({ path: 'cats', host: 'x' })
        export class Cats {
          @Get() @Header('a', 'b') list() {}
          @UseGuards(Guard)
          @Post([':id/feed', '/feed/'])
          feed() {}
          helper() {}
        }
        class Client { @Get('/remote') fetch() {} }
    """
    assert served(project) == snapshot(
        ["GET /cats calls Cats.list", "POST /cats/:id/feed calls Cats.feed", "POST /cats/feed calls Cats.feed"]
    )
