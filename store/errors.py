"""Defines the one exception whose message is meant to be shown as it is."""


class SidecarError(Exception):
    """Reports a failure that the user or the agent can fix. The message names the cause and the next step."""
