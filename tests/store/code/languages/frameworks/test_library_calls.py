from inline_snapshot import snapshot

from tests.support.graphs import edges


def test_celery_runs_a_task_that_is_delayed():
    project = """
        --- tasks.py
        @shared_task
        def send(to): ...
        class Timer:
            def __call__(self): ...
            def delay(self): ...
        --- views.py
        import tasks
        def soon(): tasks.send.delay("a")
        def later(): tasks.send.apply_async(("a",), countdown=1)
        def wait(timer: tasks.Timer): timer.delay()
    """
    assert edges(project) == snapshot(
        ["views.py:soon -> tasks.py:send", "views.py:later -> tasks.py:send", "views.py:wait -> tasks.py:Timer.delay"]
    )


def test_ruby_jobs_and_mailers_run_their_instances():
    project = """
        --- jobs.rb
        class SyncJob
          def perform(id); end
          def self.all; perform_bulk([]); end
        end
        class Manual
          def self.perform_now; end
          def perform; end
        end
        class UserMailer < ApplicationMailer
          def welcome; end
        end
        --- use.rb
        def sidekiq = SyncJob.perform_async(1)
        def active_job = SyncJob.set(wait: 1).perform_later(1)
        def resque = Resque.enqueue(SyncJob, 1)
        def manual = Manual.perform_now
        def mail = UserMailer.with(user: 1).welcome.deliver_later
        def mail_directly = UserMailer.welcome.deliver_now
    """
    assert edges(project) == snapshot(
        [
            "jobs.rb:SyncJob.all -> jobs.rb:SyncJob.perform",
            "use.rb:sidekiq -> jobs.rb:SyncJob.perform",
            "use.rb:active_job -> jobs.rb:SyncJob.perform",
            "use.rb:resque -> jobs.rb:SyncJob.perform",
            "use.rb:manual -> jobs.rb:Manual.perform_now",
            "use.rb:mail -> jobs.rb:UserMailer.welcome",
            "use.rb:mail_directly -> jobs.rb:UserMailer.welcome",
        ]
    )


def test_laravel_handles_a_job_that_is_dispatched():
    project = """
        --- jobs.php
        <?php
        class Sync { function __construct($id) {} function handle(Mailer $mailer) {} }
        class Manual { static function dispatch() {} function handle() {} }
        --- use.php
        <?php
        function statically() { Sync::dispatchIf(true, 1)->onQueue('a'); }
        function by_helper() { $job = new Sync(1); dispatch($job); }
        function manual() { Manual::dispatch(); }
    """
    assert edges(project) == snapshot(
        [
            "use.php:statically -> jobs.php:Sync.handle",
            "use.php:statically -> jobs.php:Sync.__construct",
            "use.php:by_helper -> jobs.php:Sync.handle",
            "use.php:by_helper -> jobs.php:Sync.__construct",
            "use.php:by_helper -> jobs.php:Sync",
            "use.php:manual -> jobs.php:Manual.dispatch",
        ]
    )


def test_the_actions_of_a_store_are_called_through_its_hook():
    project = """
        --- stores.ts
        import { create } from 'zustand';
        import { persist } from 'zustand/middleware';
        import { defineStore } from 'pinia';
        interface Cart { add: (id: string) => void }
        export const useCart = create<Cart>()(persist((set) => ({ add: (id) => set({}) }), { name: 'cart' }));
        export const useCount = create((set, get) => ({ reset() {} }));
        export const useUser = defineStore('user', () => { function leave() {} return { leave }; });
        --- use.ts
        import { useCart, useCount, useUser } from './stores';
        function selected() { const add = useCart((state) => state.add); add('a'); }
        function unpacked() { const { reset } = useCount(); reset(); }
        function outside() { useCart.getState().add('a'); }
        function pinia() { useUser().leave(); }
    """
    assert [each for each in edges(project) if each.endswith(("add", "reset", "leave", "?"))] == snapshot(
        [
            "use.ts:selected -> stores.ts:useCart.add",
            "use.ts:unpacked -> stores.ts:useCount.reset",
            "use.ts:outside -> stores.ts:Cart.add",
            "use.ts:outside -> stores.ts:useCart.add",
            "use.ts:pinia -> stores.ts:useUser.leave",
        ]
    )
