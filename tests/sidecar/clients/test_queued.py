import pytest

from sidecar.clients.claude.queued import handed_over


@pytest.mark.parametrize(
    ("queued", "prompt"), [("use tabs", "use tabs"), ('{"task_id":"b81","description":"Run the tests"}', "")]
)
def test_only_what_was_typed_is_handed_to_the_running_turn(queued, prompt):
    pending = {}
    handed_over({"operation": "enqueue", "content": queued}, pending)
    assert handed_over({"operation": "remove"}, pending) == prompt
