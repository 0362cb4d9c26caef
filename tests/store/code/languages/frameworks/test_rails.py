import pytest
from inline_snapshot import snapshot

from store.code.languages.frameworks.inflection import plural, singular
from tests.support.graphs import served, unresolved

CONTROLLERS = """
    --- app/controllers/photos_controller.rb
    class PhotosController < ApplicationController
      def index; end
      def update; end
      def preview; end
    end
    --- app/controllers/api/v1/photos_controller.rb
    module API
      module V1
        class PhotosController
          def index; end
        end
      end
    end
    --- config/routes.rb
    Rails.application.routes.draw do
"""


def drawn(text):
    return served(f"{CONTROLLERS}{text}\n    end")


def test_a_resource_has_its_routes_whether_or_not_the_controller_has_the_actions():
    assert drawn("      resources :photos") == snapshot(
        [
            "GET /photos calls PhotosController.index",
            "POST /photos",
            "GET /photos/new",
            "GET /photos/:id/edit",
            "GET /photos/:id",
            "PATCH /photos/:id calls PhotosController.update",
            "PUT /photos/:id calls PhotosController.update",
            "DELETE /photos/:id",
        ]
    )
    assert [each for each in unresolved(f"{CONTROLLERS}      resources :photos\n    end") if "GET" in each] == []


def test_members_collections_and_nested_resources_extend_the_path():
    assert drawn("""
      resources :photos, only: [], param: :slug do
        member { get :preview }
        get "all", action: :index, on: :collection
        post :flag
        resource :owner, only: %i[show]
        resources :replies, only: [:index, :show], shallow: true
      end
    """) == snapshot(
        [
            "GET /photos/:slug/preview calls PhotosController.preview",
            "GET /photos/all calls PhotosController.index",
            "POST /photos/:photo_slug/flag",
            "GET /photos/:photo_slug/owner",
            "GET /photos/:photo_slug/replies",
            "GET /replies/:id",
        ]
    )


def test_namespaces_and_scopes_choose_the_path_and_the_controller():
    assert drawn("""
      namespace :api do
        namespace(:v1, path: "1") { resources :photos, only: :index }
      end
      scope module: "api/v1" do
        get "new" => "photos#index"
      end
      scope "/old" do
        constraints(id: /x/) { match "a", to: "photos#update", via: [:put, :post] }
      end
      get "photos/preview" if Rails.env.development?
      root "photos#index"
    """) == snapshot(
        [
            "GET /api/1/photos calls API.V1.PhotosController.index",
            "GET /new calls API.V1.PhotosController.index",
            "PUT /old/a calls PhotosController.update",
            "POST /old/a calls PhotosController.update",
            "GET /photos/preview calls PhotosController.preview",
            "GET / calls PhotosController.index",
        ]
    )


def test_a_scope_may_give_the_target_and_optional_parts_are_spelled_as_rails_lists_them():
    assert drawn('      scope(to: "photos#index") { get "a/(:page)(.:format)" }') == [
        "GET /a(/:page) calls PhotosController.index"
    ]


def test_a_concern_is_drawn_where_it_is_used():
    assert drawn("""
      concern(:previewable) { get :preview, on: :member }
      resources :photos, only: [], concerns: :previewable
    """) == snapshot(["GET /photos/:id/preview calls PhotosController.preview"])


def test_a_drawn_file_has_routes_and_requests_or_tasks_have_none():
    project = """
        --- config/routes/admin.rb
        namespace :admin do
          resources :users, only: :index
        end
        --- spec/users_spec.rb
        describe "users" do
          it { get "/users", to: "a#b" }
        end
        --- lib/tasks/mail.rake
        namespace :mail do
          post "news", to: "all@example.org"
        end
    """
    assert served(project) == snapshot(["GET /admin/users"])


@pytest.mark.parametrize("pair", ["photo photos", "reply replies", "address addresses", "sales_person sales_people"])
def test_names_are_inflected_both_ways(pair):
    one, many = pair.split()
    assert (plural(one), singular(many), plural(many), singular(one)) == (many, one, many, one)
