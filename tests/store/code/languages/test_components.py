from inline_snapshot import snapshot

from tests.support.graphs import described, edges


def test_names_lines_and_docs_are_exact_after_multibyte_text():
    project = """
        --- Cart.vue
        <template><p>Preis → {{ total }}</p></template>

        <script setup lang="ts" generic="T extends Array<string>">
        /** Puts one in. */
        function add(name: string) {}
        </script>
        <style>p { color: red }</style>
    """
    assert described(project) == snapshot(
        ["5 function -add: function add(name: string)", "  name positional", "  Puts one in."]
    )


def test_scripts_and_markup_use_definitions():
    project = """
        --- api.ts
        export function load() {}
        --- Row.vue
        <script>export default { methods: { open() {} } }</script>
        --- List.vue
        <template>
          <!-- <script>hidden()</script> -->
          <Row @click="pick" :title="label(1)" />
        </template>
        <script setup>
        import { load } from './api'
        import Row from './Row.vue'
        function pick() { load() }
        function label(count) {}
        </script>
        --- Page.svelte
        <script context="module">import { load } from './api'</script>
        <script>function refresh() { load() }</script>
        <button on:click={refresh}>Go</button>
    """
    assert edges(project, "calls", "references", "imports") == snapshot(
        [
            "List.vue calls List.vue:label",
            "List.vue references Row.vue:default",
            "List.vue references List.vue:pick",
            "List.vue imports api.ts",
            "List.vue imports api.ts:load",
            "List.vue imports Row.vue",
            "List.vue imports Row.vue:default",
            "List.vue:pick calls api.ts:load",
            "Page.svelte imports api.ts",
            "Page.svelte imports api.ts:load",
            "Page.svelte:refresh calls api.ts:load",
            "Page.svelte references Page.svelte:refresh",
        ]
    )
