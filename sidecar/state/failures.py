"""Reports a failure to the log. Importing this is free: `structlog` takes longer to load than a hook takes to run."""


def log_failure(home: str, event: str, *, stderr: bool = False, **details: object) -> None:
    """Logs an error, with the traceback if one is being handled. A hook keeps off `stderr`, which clients show."""
    from sidecar.state.logs import write_error

    write_error(home, event, stderr, details)
