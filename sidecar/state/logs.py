"""Writes the log, one capped file of redacted JSON lines in the state folder. Failures reach it through `failures`."""

import logging
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from typing import Any

import structlog

from store.project import PRIVATE
from store.redaction import redact

MAX_BYTES = 512 * 1024
"""The size limit of the file and of its one predecessor."""
_LOGGER = "sidecar"


def log_path(home: str) -> str:
    return os.path.join(home, "sidecar.log")


def write_error(home: str, event: str, stderr: bool, details: Mapping[str, object]) -> None:
    _configure(home, stderr)
    structlog.get_logger().error(event, exc_info=sys.exc_info()[1], **details)


def _configure(home: str, stderr: bool) -> None:
    logger = logging.getLogger(_LOGGER)
    for handler in logger.handlers:
        handler.close()
    logger.handlers = [logging.StreamHandler(sys.stderr) if stderr else logging.NullHandler()]
    with suppress(OSError):
        os.makedirs(home, PRIVATE, exist_ok=True)
        file = RotatingFileHandler(log_path(home), maxBytes=MAX_BYTES, backupCount=1, encoding="utf-8")
        file.rotator = _rotate
        logger.addHandler(file)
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


def _rotate(full: str, older: str) -> None:
    with suppress(OSError):  # Windows refuses while a server has the log open. It then grows, and loses no line.
        os.replace(full, older)


def _redacted(_logger: object, _method: str, entry: Any) -> dict[str, Any]:
    return {name: redact(value) if isinstance(value, str) else value for name, value in entry.items()}
