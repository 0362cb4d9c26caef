import pytest

from store.code.languages.registry import definitions, extract

SOURCES = {
    "python": 'urlpatterns = [path("a", include(("b", "c")))]\n@app.get("/a")\ndef f(): t.delay()\n',
    "typescript": "import 'zustand'; create((set) => ({a() {}}));\n@Controller({path: 'a'}) class A { @Get() f() {} }"
    " app.route('/a').get(f);",
    "java": '@RequestMapping({"a"}) class A { @GetMapping(path = B + "c", method = {}) void f() {} }',
    "kotlin": '@RequestMapping("a") class A { @GetMapping(value = ["$b"]) fun f() {} }',
    "csharp": 'var g = g.MapGroup(); g.MapMethods($"{a}", b, F); class A { [HttpGet(), Route("")] void F() {} }',
    "go": 'package a\nimport "net/http"\nfunc f(r R) { r := r.Group();'
    ' r.Handle("GET", "/a", f).Methods(); r.Path().Handler(f) }',
    "ruby": "A.routes.draw { concern(:a) { concerns :a };"
    " resources(:b, concerns: :a) { get 'c' => 'd#e'; mount }; root }"
    "\nJ.set.perform_in; AMailer.with.b; Resque.enqueue",
    "php": "<?php Route::group([], fn () => Route::match([], 'a', [A::class, '']));"
    " Route::resources(['' => 1])->only();"
    " J::dispatch(); dispatch();",
}


@pytest.mark.parametrize("language", SOURCES)
def test_source_that_is_cut_anywhere_has_the_same_routes_for_hooks_and_for_the_index(language):
    source = SOURCES[language].encode()
    for end in range(len(source), 0, -1):
        assert definitions(language, source[:end]) == extract(language, source[:end]).definitions
