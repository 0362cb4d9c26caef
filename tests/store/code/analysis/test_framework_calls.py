from inline_snapshot import snapshot

from store.code.analysis.framework_calls import calling_framework
from store.code.analysis.unused import unused
from store.code.query.names import all_symbols
from tests.support.indexing import indexed

PROJECT = """
    --- alembic/versions/a1_start.py
    def upgrade(): ...
    def forgotten(): ...
    --- billing.py
    def downgrade(): ...
    --- shop/management/commands/sync.py
    class Command(BaseCommand):
        def handle(self): ...
        def report(self): ...
    --- web/app/blog/page.tsx
    export default function Blog() {}
    export function generateMetadata() {}
    export function Card() {}
    --- web/app/layout.tsx
    export default function Layout() {}
    --- Jobs.java
    class Jobs {
      @Scheduled(fixedRate = 1) void sweep() {}
      @Deprecated void old() {}
    }
    --- HomeController.cs
    public class HomeController : Controller {
      public void Index() {}
      private void Tidy() {}
    }
    --- db/migrate/1_add_users.rb
    class AddUsers < ActiveRecord::Migration[7.0]
      def change; end
    end
    --- app/Listeners/Notify.php
    <?php class Notify { function handle($event) {} function spare() {} }
"""


def test_only_what_a_convention_covers_names_its_framework(tmp_path):
    reader = indexed(tmp_path, PROJECT)
    named = {each.key: framework for each in all_symbols(reader) if (framework := calling_framework(reader, each))}
    assert named == snapshot(
        {
            "HomeController": "ASP.NET",
            "HomeController.Index": "ASP.NET",
            "Jobs.sweep": "Spring",
            "upgrade": "Alembic",
            "Notify": "Laravel",
            "Notify.handle": "Laravel",
            "AddUsers": "Rails",
            "AddUsers.change": "Rails",
            "Command": "Django",
            "Command.handle": "Django",
            "Layout": "Next.js",
            "generateMetadata": "Next.js",
        }
    )


def test_what_a_framework_calls_is_not_unused(tmp_path):
    assert [each.key for each in unused(indexed(tmp_path, PROJECT)).symbols] == snapshot(
        ["HomeController.Tidy", "forgotten", "Notify.spare", "downgrade"]
    )
