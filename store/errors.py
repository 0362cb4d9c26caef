"""The one exception that is meant for people."""


class SidecarError(Exception):
    """A failure that the user or the agent can mend. The message names the cause and the next step."""
