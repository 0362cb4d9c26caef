"""Where failures are written down: one capped file of JSON lines in the state folder.

`structlog` takes longer to import than a whole hook takes to run, so a hook loads this only once something has failed.
"""

import logging
import os
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from typing import Any

import structlog

from store.project import PRIVATE
from store.redaction import redact

MAX_BYTES = 512 * 1024
"""Of the file and of its one predecessor."""
_LOGGER = "sidecar"


def log_path(home: str) -> str:
    return os.path.join(home, "sidecar.log")


def log_failure(home: str, event: str, *, stderr: bool = False, **details: object) -> None:
    """With the traceback, when an exception is being handled. A hook keeps off `stderr`, which clients show."""
    _configure(home, stderr)
    structlog.get_logger().error(event, exc_info=sys.exc_info()[1], **details)


def _configure(home: str, stderr: bool) -> None:
    logger = logging.getLogger(_LOGGER)
    for handler in logger.handlers:
        handler.close()
    logger.handlers = [logging.StreamHandler(sys.stderr) if stderr else logging.NullHandler()]
    with suppress(OSError):
        os.makedirs(home, PRIVATE, exist_ok=True)
        logger.addHandler(RotatingFileHandler(log_path(home), maxBytes=MAX_BYTES, backupCount=1, encoding="utf-8"))
    logger.setLevel(logging.INFO)
    logger.propagate = logging.raiseExceptions = False  # A full disk is no reason to print a traceback.
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            _redacted,
            structlog.processors.JSONRenderer(),
        ],
        logger_factory=lambda *_: logger,
    )


def _redacted(_logger: object, _method: str, entry: Any) -> dict[str, Any]:
    return {name: redact(value) if isinstance(value, str) else value for name, value in entry.items()}
