"""Loggers that are ready to print."""

import logging
from logging import CRITICAL, DEBUG, ERROR, INFO, NOTSET, WARNING

__all__ = ["CRITICAL", "DEBUG", "ERROR", "INFO", "NOTSET", "WARNING", "getLogger", "get_logger"]

_LAYOUT = "{levelname:.1}{asctime} {process} {pathname}:{funcName}:{lineno}] {message}"
_prepared: set[str] = set()


def get_logger(
    name: str | None = None, filename: str | None = None, filemode: str | None = None, level: int = WARNING
) -> logging.Logger:
    """The logger of this name. The first call sets its level, and sends it to a file or to standard error."""
    found = logging.getLogger(name)
    if name is not None and name not in _prepared:
        handler = logging.FileHandler(filename, filemode or "a") if filename else logging.StreamHandler()
        if not filename:
            handler.setFormatter(logging.Formatter(_LAYOUT, "%m%d %H:%M:%S", style="{"))
        found.addHandler(handler)
        found.setLevel(level)
        _prepared.add(name)
    return found


getLogger = get_logger
