from inline_snapshot import snapshot

from tests.support.graphs import served

PROJECT = r"""
    --- app/Http/Controllers/Admin/Photos.php
    <?php namespace App\Http\Controllers\Admin;
    class Photos { function index() {} function show() {} function __invoke() {} }
    --- routes/web.php
    <?php use App\Http\Controllers\Admin\Photos;
"""


def test_an_action_is_found_in_each_spelling():
    routes = r"""
    Route::get('a', [Photos::class, 'index'])->name('a');
    Route::post('b', Photos::class);
    Route::match(['put', 'patch'], 'c', 'Admin\Photos@show');
    Route::any("d/$x", ['as' => 'd', 'uses' => 'Admin\\Photos@show']);
    Route::middleware('auth')->get('e', function () { (new Photos)->index(); });
    Route::view('f', 'Photos');
    if (Route::has('a')) {}
    """
    assert served(PROJECT + routes) == snapshot(
        [
            "GET /a calls Photos.index references Photos",
            "POST /b calls Photos.__invoke references Photos",
            "PUT /c calls Photos.show",
            "PATCH /c calls Photos.show",
            "/d/… calls Photos.show",
            "GET /e calls Photos.index calls Photos",
            "GET /f",
        ]
    )


def test_groups_give_prefixes_namespaces_and_controllers():
    routes = """
    Route::group(['prefix' => 'v1', 'namespace' => 'Admin'], function () {
        Route::get('/', 'Photos@index');
        Route::prefix('mine')->controller(Photos::class)->group(fn () => Route::get('{id}', 'show'));
    });
    """
    assert served(PROJECT + routes) == snapshot(["GET /v1 calls Photos.index", "GET /v1/mine/{id} calls Photos.show"])


def test_resources_follow_their_options():
    routes = """
    Route::apiResource('photos', Photos::class)->except(['update', 'destroy']);
    Route::resource('users.photo-albums', Photos::class, ['only' => ['index', 'show']])->shallow();
    Route::resource('tags', Photos::class)->only('show')->parameters(['tags' => 'name']);
    Route::apiSingleton('profile', Photos::class);
    """
    assert served(PROJECT + routes) == snapshot(
        [
            "GET /photos calls Photos.index",
            "POST /photos",
            "GET /photos/{photo} calls Photos.show references Photos",
            "GET /users/{user}/photo-albums calls Photos.index",
            "GET /photo-albums/{photo_album} calls Photos.show references Photos",
            "GET /tags/{name} calls Photos.show references Photos",
            "GET /profile calls Photos.show",
            "PUT /profile",
            "PATCH /profile references Photos",
        ]
    )
