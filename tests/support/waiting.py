import time

PATIENCE_SECONDS = 60


def until(condition):
    """Waits for something that another thread or process brings about, and returns it."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
