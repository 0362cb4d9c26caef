from inline_snapshot import snapshot

from store.code.languages.registry import load_language, parse
from store.code.resolution.resolver import Resolver
from tests.support.graphs import Files, edges, unresolved


def test_namesakes_in_unrelated_apps_stay_apart():
    assert edges("""
        --- web/nav.ts
        export function navigate() {}
        export const home = () => navigate();
        --- admin/nav.ts
        export function navigate() {}
        --- admin/page.ts
        import { navigate } from './nav';
        navigate();
        --- mobile/page.js
        import { router } from 'expo-router';
        router.navigate(); navigate();
    """) == snapshot(["web/nav.ts:home -> web/nav.ts:navigate", "admin/page.ts -> admin/nav.ts:navigate"])


def test_barrels_lead_to_the_defining_file():
    assert edges("""
        --- lib/button.ts
        export default function render() {}
        --- lib/x.decorator.ts
        export function Log() {}
        --- lib/a/index.ts
        export * from './b';
        export * from '..';
        --- lib/a/b/index.ts
        export * from './deep.js';
        --- lib/a/b/deep.ts
        function inner() {}
        export { inner as deep };
        --- lib/index.ts
        export { default as Button } from './button';
        export * from './a';
        export * from './x.decorator';
        export * as all from './a';
        --- lib/user.ts
        import { Button, deep, Log, all } from './';
        Button(); deep(); Log();
        function viaNamespace() { all.deep(); }
    """) == snapshot(
        [
            "lib/user.ts -> lib/button.ts:render",
            "lib/user.ts -> lib/a/b/deep.ts:inner",
            "lib/user.ts -> lib/x.decorator.ts:Log",
            "lib/user.ts:viaNamespace -> lib/a/b/deep.ts:inner",
        ]
    )


def test_aliases_in_jsconfig_resolve_and_broken_ones_are_reported():
    project = """
        --- jsconfig.json
        { // Written by a person.
          "compilerOptions": { "paths": { "@/*": ["./app/*"], }, /* "baseUrl": "x" */ }, }
        --- app/api.js
        export const load = async () => {};
        --- app/look.css
        --- app/page.jsx
        import { load } from '@/api';
        import { lost } from '@/nowhere';
        import '@/look.css';
        import React from 'react';
        load();
    """
    assert edges(project) == snapshot(["app/page.jsx -> app/api.js:load"])
    assert unresolved(project) == snapshot(["app/page.jsx imports @/nowhere"])


def test_paths_and_base_url_are_inherited_through_extends():
    project = """
        --- tsconfig.base.json
        {"compilerOptions": {"baseUrl": "libs", "paths": {"@app/models": ["models/src/index.ts"]}}}
        --- libs/models/src/index.ts
        export class User {}
        --- libs/log.ts
        export function log() {}
        --- web/tsconfig.json
        {"extends": "../tsconfig.base"}
        --- web/main.ts
        import { User } from '@app/models';
        import { log } from 'log';
        log(new User());
    """
    assert edges(project) == snapshot(
        ["web/main.ts -> libs/log.ts:log", "web/main.ts -> libs/models/src/index.ts:User"]
    )
    assert Resolver(Files(project), load_language).locate("@app/models", "web/main.ts") == ["libs/models/src/index.ts"]


def test_workspace_packages_lead_to_their_sources_rather_than_their_builds():
    assert edges("""
        --- core/package.json
        {"name": "@acme/core", "main": "dist/index.js"}
        --- core/index.ts
        export * from './src/index.js';
        export function stop() {}
        --- core/src/index.ts
        export function start() {}
        --- ui/package.json
        {"name": "@acme/ui", "exports": {"./parts/*": {"import": "./dist/esm/parts/*.js"}}}
        --- ui/src/parts/card.tsx
        export function card() {}
        --- cli/package.json
        {"name": "cli", "imports": {"#log": "./log.js"}}
        --- cli/log.js
        export function log() {}
        --- cli/main.ts
        import { start, stop } from '@acme/core';
        import { card } from '@acme/ui/parts/card';
        import { log } from '#log';
        start(); stop(); card(); log();
    """) == snapshot(
        [
            "cli/main.ts -> core/src/index.ts:start",
            "cli/main.ts -> core/index.ts:stop",
            "cli/main.ts -> ui/src/parts/card.tsx:card",
            "cli/main.ts -> cli/log.js:log",
        ]
    )


def test_commonjs_modules_and_prototypes_resolve():
    assert edges("""
        --- store.js
        function Store() { this.cache = new Store(); }
        Store.prototype.save = function () { this.cache.flush(); };
        Store.prototype.flush = function () {};
        Store.open = function () { return new Store(); };
        module.exports = Store;
        --- text.js
        exports.trim = function () {};
        module.exports.pad = () => {};
        --- math.js
        function add() {}
        module.exports = { add, sub() {} };
        --- log.js
        module.exports = function log() {};
        --- main.js
        const Store = require('./store');
        const { add, sub: minus } = require('./math');
        const pad = require('./text').pad;
        const log = require('./log');
        Store.open().save();
        add(); minus(); pad(); log(); require('./text').trim();
    """) == snapshot(
        [
            "store.js:Store -> store.js:Store",
            "store.js:Store.save -> store.js:Store.flush",
            "store.js:Store.open -> store.js:Store",
            "main.js -> store.js:Store.save",
            "main.js -> store.js:Store.open",
            "main.js -> math.js:add",
            "main.js -> math.js:sub",
            "main.js -> text.js:pad",
            "main.js -> log.js:log",
            "main.js -> text.js:trim",
        ]
    )


def test_types_flow_through_fields_generics_and_callbacks():
    found = edges("""
        --- a.ts
        class Item { use() {} }
        class Box<T> { constructor(public content: T) {} }
        interface Options { item?: Item; onItem(item: Item): void }
        type Shelf = Partial<Options> & { all: Item[] };
        declare function load(): Promise<Item>;
        declare function listen(options: Options): void;
        const make = () => ({ item: new Item() });
        class Service {
          constructor(private readonly item: Item) {}
          stored() { this.item.use(); }
        }
        function generic() { new Box(new Item()).content.use(); }
        function destructured({ item }: Shelf) { item?.use(); }
        function mapped(shelf: Shelf) { shelf.all.filter(Boolean).map((each) => each.use()); }
        function looped(items: Map<string, Item>) { for (const [, item] of items) item.use(); }
        async function awaited() { (await load()).use(); }
        function chained() { load().then((item) => item.use()); }
        function contextual() { listen({ onItem: (item) => item.use() }); }
        function inferred(made: ReturnType<typeof make>) { made.item.use(); }
        function cast(thing: unknown) { (thing as Item).use(); }
        function narrowed(thing: unknown) { if (!(thing instanceof Item)) return; thing.use(); }
        function bounded<T extends Item>(thing: T) { thing.use(); }
        function untyped(thing) { thing.use(); }
    """)
    assert [each.split()[0] for each in found if each.endswith("Item.use")] == snapshot(
        [
            "a.ts:Service.stored",
            "a.ts:generic",
            "a.ts:destructured",
            "a.ts:mapped",
            "a.ts:looped",
            "a.ts:awaited",
            "a.ts:chained",
            "a.ts:contextual.onItem",
            "a.ts:inferred",
            "a.ts:cast",
            "a.ts:narrowed",
            "a.ts:bounded",
        ]
    )


def test_calls_through_an_interface_reach_it_and_implementations_override_it():
    assert edges(
        """
        --- a.ts
        interface Store { save(): void }
        abstract class Base<T> { constructor() {} abstract load(): T; log() {} }
        class Disk extends Base<string> implements Store {
          constructor() { super(); }
          save() { super.log(); }
          load() { return ''; }
        }
        function run(store: Store) { store.save(); new Disk(); }
        """,
        "calls",
        "inherits",
        "overrides",
    ) == snapshot(
        [
            "a.ts:Disk inherits a.ts:Base",
            "a.ts:Disk inherits a.ts:Store",
            "a.ts:Disk.constructor calls a.ts:Base.constructor",
            "a.ts:Disk.save calls a.ts:Base.log",
            "a.ts:run calls a.ts:Store.save",
            "a.ts:run calls a.ts:Disk.constructor",
            "a.ts:run calls a.ts:Disk",
            "a.ts:Disk.save overrides a.ts:Store.save",
            "a.ts:Disk.load overrides a.ts:Base.load",
        ]
    )


def test_elements_decorators_and_callbacks_are_references():
    assert edges(
        """
        --- parts.tsx
        export const Card = () => <div />;
        export function sealed() {}
        export function save() {}
        --- page.tsx
        import { Card, sealed, save } from './parts';
        const div = 1;
        export default function Page() { return <div><Card onClick={save}></Card></div>; }
        @sealed class Model {}
        """,
        "calls",
        "references",
    ) == snapshot(
        [
            "page.tsx:Page references parts.tsx:Card",
            "page.tsx:Page references parts.tsx:save",
            "page.tsx:Model references parts.tsx:sealed",
        ]
    )


def test_jsdoc_gives_javascript_its_types():
    found = edges("""
        --- item.js
        module.exports = class Item { use() {} };
        --- main.js
        /** @typedef {import("./item")} Thing */
        /** @param {Thing[]} things */
        function all(things) { things.forEach((each) => each.use()); }
        /** @returns {Promise<Thing|null>} */
        function load() {}
        async function one() { (await load()).use(); }
    """)
    assert [each for each in found if "use" in each] == [
        "main.js:all -> item.js:Item.use",
        "main.js:one -> item.js:Item.use",
    ]


def test_a_wrapped_function_is_only_possibly_called_and_a_bound_one_is_not_called_by_binding():
    assert edges("""
        --- a.ts
        function save(id: string) {}
        function once<T>(run: T): T { return run; }
        const same = save, wrapped = once(save), alike: typeof save = load();
        function direct() { same('1'); }
        function indirect() { wrapped('1'); }
        function typed() { alike('1'); }
        function binding() { save.bind(null); }
    """) == snapshot(
        [
            "a.ts:wrapped -> a.ts:once",
            "a.ts:direct -> a.ts:same",
            "a.ts:direct -> a.ts:save",
            "a.ts:indirect -> a.ts:wrapped",
            "a.ts:indirect -> a.ts:save?",
            "a.ts:typed -> a.ts:alike",
            "a.ts:typed -> a.ts:save?",
        ]
    )


def test_generic_call_signatures_without_semicolons_type_their_callbacks():
    assert "a.ts -> a.ts:Context.send" in edges("""
        --- a.ts
        class Context { send() {} }
        interface Register {
          <T>(path: T): Register
          // With a handler.
          <T>(path: T, handler: (context: Context) => void): Register
        }
        declare const register: Register
        register('x', (context) => context.send())
    """)


def test_generic_call_signatures_without_semicolons_may_be_indented_with_tabs():
    source = b"interface Register {\n\t<T>(path: T): Register\n\n\t/** With two. */\n\t<T>(a: T, b: T): Register\n}\n"
    assert not parse("typescript", source).root_node.has_error


def test_types_that_double_with_each_step_stay_small():
    steps = "".join(f"type T{n + 1}<A> = T{n}<Pair<A, A[] | A>>;" for n in range(25))
    source = f"class Pair<A, B> {{ go() {{}} }} type T0<A> = A; {steps} function f(x: T25<string>) {{ x.go(); }}"
    assert edges({"a.ts": source}) == ["a.ts:f -> a.ts:Pair.go"]


def test_overload_signatures_choose_the_result_and_calls_reach_the_implementation():
    assert edges("""
        --- a.ts
        class One { go() {} }
        class Two { go() {} }
        function pick(a: string): One;
        function pick(a: string, b: string): Two;
        function pick(...all: string[]): any {}
        function run() { pick('a', 'b').go(); }
    """) == snapshot(["a.ts:run -> a.ts:Two.go", "a.ts:run -> a.ts:pick"])
