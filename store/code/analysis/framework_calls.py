"""Names the framework that may call a symbol because of its name, its place or its annotation.

No edge leads to such a symbol, so whoever says that it has no callers asks here first.
"""

import re
from typing import NamedTuple

from store.code.model.graph import Symbol
from store.code.query.exports import DEFAULT_EXPORT, is_default_export
from store.code.query.reader import IndexReader


class Convention(NamedTuple):
    """Describes what a framework calls. Each field is a pattern, and all that are given must match."""

    framework: str
    path: str
    """The end of the file's path, which has a `/` before it."""
    name: str = ""
    """The whole name inside the file, such as `Command.handle`. `default` also stands for the default export."""
    decorator: str = ""
    """The last part of one of the symbol's decorators."""
    owner: str = ""
    """A part of the signature of the class that the symbol is, or is in."""


_PYTHON, _RUBY, _PHP, _DOTNET = r"\.py", r"\.rb", r"\.php", r"\.cs"
_JVM, _SCRIPT = r"\.(?:java|kt)", r"\.[cm]?[jt]sx?"
_VERBS = "GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS"
_NEXT_FILES = (
    "page|layout|template|loading|error|global-error|not-found|global-not-found|default|forbidden|unauthorized|route"
    r"|sitemap|robots|manifest|(?:apple-)?icon\d?|(?:opengraph|twitter)-image"
)


def _members(names: str) -> str:
    """Makes the pattern for a class, and for its members of these names."""
    return rf"(?:[A-Z]\w*\.)*[A-Z]\w*(?:\.(?:{names}))?"


CONVENTIONS = (
    Convention(
        "Alembic", rf"/(?:versions|alembic|migrations)/.*{_PYTHON}",
        r"(?:up|down)grade(?:_\w+)?|(?:down_)?revision|branch_labels|depends_on",
    ),
    Convention("Django", rf"/settings(?:/\w+)?{_PYTHON}", r"[A-Z][A-Z\d_]+"),
    Convention("Django", rf"/urls{_PYTHON}", r"urlpatterns|app_name|handler\d+"),
    Convention("the web server", rf"/[aw]sgi{_PYTHON}", "app(?:lication)?"),
    Convention("pytest", _PYTHON, "pytestmark|pytest_plugins|collect_ignore(?:_glob)?"),
    Convention("Django", rf"/management/commands/\w+{_PYTHON}", r"Command(?:\.(?:handle\w*|add_arguments))?"),
    Convention("Django", rf"/migrations/\w+{_PYTHON}", r"Migration(?:\.\w+)?"),
    Convention("Django", rf"/apps{_PYTHON}", _members("ready"), owner="Config"),
    Convention("Django", _PYTHON, decorator="receiver"),
    Convention("Django", rf"/templatetags/\w+{_PYTHON}", decorator="filter|tag|simple_tag|inclusion_tag"),
    Convention("Django", _PYTHON, r"\w+\.(?:clean(?:_\w+)?)", owner=r"\(.*(?:Form|Model)\b"),
    Convention("Django", _PYTHON, r"\w+Middleware\.process_(?:view|exception|template_response|request|response)"),
    Convention("Django REST framework", _PYTHON, r"\w+\.(?:validate|get)(?:_\w+)?", owner=r"\(.*Serializer\b"),
    Convention(
        "Django REST framework", _PYTHON, r"\w+\.(?:list|create|retrieve|(?:partial_)?update|destroy|perform_\w+)",
        owner=r"\(.*(?:ViewSet|APIView)\b",
    ),
    Convention("the web framework", _PYTHON, rf"\w+\.(?:{_VERBS.lower()})", owner=r"\(.*(?:View|Resource|Handler)\b"),
    Convention("Celery", _PYTHON, decorator="shared_task|periodic_task"),
    Convention("Scrapy", _PYTHON, r"\w+(?:Spider\.(?:parse|start_requests)|Pipeline\.(?:process_item|\w+_spider))"),
    Convention("Sphinx", rf"/conf{_PYTHON}", "setup"),
    Convention("Sphinx", rf"/docs?/(?:\w+/)?conf{_PYTHON}", r"[a-z]\w*"),
    Convention("Gunicorn", rf"/gunicorn[\w.]*{_PYTHON}", r"(?:on|when|pre|post|worker|child)_\w+"),
    Convention("AWS Lambda", _PYTHON, "lambda_handler"),
    Convention(
        "Next.js", rf"/app/(?:.*/)?(?:{_NEXT_FILES}){_SCRIPT}",
        rf"{DEFAULT_EXPORT}|{_VERBS}|generate(?:Metadata|StaticParams|Viewport|Sitemaps|ImageMetadata)|metadata|viewport"
        "|dynamic|dynamicParams|revalidate|fetchCache|runtime|preferredRegion|maxDuration",
    ),
    Convention(
        "Next.js", rf"/pages/.*{_SCRIPT}",
        r"get(?:ServerSideProps|StaticProps|StaticPaths)|\w+\.getInitialProps|reportWebVitals",
    ),
    Convention("Next.js", rf"/pages/_(?:app|document|error){_SCRIPT}", DEFAULT_EXPORT),
    Convention("Next.js", rf"/(?:middleware|proxy){_SCRIPT}", "middleware|proxy"),
    Convention("Next.js", rf"/instrumentation{_SCRIPT}", "register|onRequestError"),
    Convention(
        "Remix or React Router", rf"/app/(?:root|routes/.*){_SCRIPT}",
        rf"{DEFAULT_EXPORT}|loader|action|client(?:Loader|Action)|meta|links|headers|ErrorBoundary|shouldRevalidate",
    ),
    Convention("SvelteKit", rf"/\+(?:page|layout|server)(?:\.server)?{_SCRIPT}", rf"load|actions(?:\.\w+)?|{_VERBS}"),
    Convention("SvelteKit", rf"/hooks\.(?:server|client){_SCRIPT}", r"handle\w*|init"),
    Convention("the migration tool", rf"/migrations?/.*(?:{_SCRIPT}|{_PHP})", r"(?:\w+\.)?(?:up|down)"),
    Convention(
        "NestJS", _SCRIPT, r"\w+\.(?:onModule(?:Init|Destroy)|(?:on|before)Application(?:Bootstrap|Shutdown))"
    ),
    Convention("NestJS", _SCRIPT, decorator="Cron|OnEvent|MessagePattern|EventPattern|SubscribeMessage|Controller"),
    Convention("Angular", _SCRIPT, r"\w+\.ng(?:On|After|Do)[A-Z]\w+"),
    Convention("React", _SCRIPT, r"\w+\.(?:render|component(?:Did|Will)\w+|getDerived\w+)", owner=r"Component\b"),
    Convention(
        "Spring", _JVM,
        decorator=r"Bean|Component|Service|Repository|(?:Rest)?Controller(?:Advice)?|(?:Auto)?Configuration|Aspect"
        r"|SpringBootApplication|\w+Listener|Scheduled|ExceptionHandler|ModelAttribute|InitBinder|Autowired|\w+Mapping"
        r"|Around|AfterReturning|AfterThrowing",
    ),
    Convention(
        "the container", _JVM,
        decorator="PostConstruct|PreDestroy|Inject|Provides|Binds|(?:Pre|Post)(?:Persist|Update|Remove|Load)",
    ),
    Convention("JAX-RS", _JVM, decorator=f"Path|{_VERBS}", owner="^(?!.*interface)"),
    Convention("ASP.NET", _DOTNET, r"Startup(?:\.Configure\w*)?|\w+Middleware\.Invoke(?:Async)?"),
    Convention("ASP.NET", _DOTNET, r"\w+Controller(?:\.\w+)?", owner=r":\s*[\w.]*Controller"),
    Convention("ASP.NET", _DOTNET, _members(r"On(?:Get|Post|Put|Delete)\w*"), owner=r":.*PageModel\b"),
    Convention("SignalR", _DOTNET, _members(r"\w+"), owner=r":\s*Hub\b"),
    Convention("MediatR", _DOTNET, _members("Handle"), owner=r"\bI(?:Request|Notification)Handler<"),
    Convention("Entity Framework", _DOTNET, _members("Up|Down"), owner=r":\s*Migration\b"),
    Convention("Rails", rf"/app/controllers/.*_controller{_RUBY}", _members(r"\w+")),
    Convention("Rails", rf"/db/\w*migrate/.*{_RUBY}", _members("change|up|down")),
    Convention("Rails", rf"/app/(?:helpers|mailers|channels|mailboxes)/.*{_RUBY}", _members(r"\w+[?!]?")),
    Convention("Rails", _RUBY, _members("validate(?:_each)?"), owner=r"<.*Validator\b"),
    Convention("the job queue", rf"/(?:jobs|workers|sidekiq)/.*{_RUBY}", _members("perform")),
    Convention("Pundit", rf"/app/policies/.*{_RUBY}", _members(r"\w+\?|resolve")),
    Convention("Laravel", rf"/Http/Controllers/.*{_PHP}", _members(r"\w+")),
    Convention("Laravel", rf"/(?:Policies|Observers)/.*{_PHP}", _members(r"\w+")),
    Convention(
        "Laravel", rf"/(?:Jobs|Listeners|Console|Http/Middleware)/.*{_PHP}",
        _members("handle|failed|terminate|subscribe|schedule|commands|middleware"),
    ),
    Convention("Laravel", rf"/Providers/.*{_PHP}", _members("register|boot|map")),
    Convention("Laravel", rf"/Http/Requests/.*{_PHP}", _members("rules|authorize|messages|attributes|after")),
    Convention(
        "Laravel", rf"/(?:Notifications|Mail|Http/Resources)/.*{_PHP}",
        _members(r"via|to[A-Z]\w+|build|envelope|content|attachments"),
    ),
    Convention("Laravel", rf"/database/(?:seeders|seeds|factories)/.*{_PHP}", _members("run|definition|configure")),
    Convention("Laravel", _PHP, r"\w+\.(?:scope[A-Z]\w*|[gs]et[A-Z]\w*Attribute|booted)"),
    Convention("Symfony", _PHP, decorator=r"Route|As(?:Command|EventListener|MessageHandler)"),
)  # fmt: skip


def calling_framework(reader: IndexReader, symbol: Symbol) -> str:
    """Returns the framework that may call a symbol by convention, as in "Alembic may call it", or else nothing.

    A route's handler gets nothing either, since its route says more.
    """
    if symbol.kind in ("module", "route", "field") or symbol.signature.startswith("private "):
        return ""
    path = f"/{symbol.file_path}"
    placed = (each for each in CONVENTIONS if re.search(f"(?:{each.path})$", path))
    framework = next((each.framework for each in placed if _applies(each, reader, symbol)), "")
    is_routed = framework and any(edge.symbol.kind == "route" for edge in reader.incoming(symbol, ["calls"]))
    return "" if is_routed else framework


def _applies(convention: Convention, reader: IndexReader, symbol: Symbol) -> bool:
    names, decorator, owner = convention[2:]
    is_named = not names or re.fullmatch(names, symbol.local_name)
    if not is_named and not (re.fullmatch(names, DEFAULT_EXPORT) and is_default_export(reader, symbol)):
        return False
    if decorator and not any(re.fullmatch(decorator, each.rpartition(".")[2]) for each in reader.decorators(symbol)):
        return False
    holders = [symbol] if symbol.kind == "class" or not owner else reader.symbols_by_id([symbol.parent_id or 0])
    return any(re.search(owner, each.signature) for each in holders)
