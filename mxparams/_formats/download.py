"""Fetching a file so that it appears whole or not at all."""

import hashlib
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from mxparams._formats.atomic import PendingFile, commit
from mxparams._formats.files import HEAD_SIZE, FileError, recognise
from mxparams.ops.errors import require

TIMEOUT = 30  # seconds of silence from the server
FIRST_PAUSE, LONGEST_PAUSE = 0.25, 60  # seconds; each pause is twice the one before
_CHUNK = 1 << 18
_BINARY_NAME = r"(?i).*\.(zip|gz|tgz|bz2|xz|tar|params|states|rec|npy|npz|pkl|onnx|jpe?g|png)"


class _Refused(OSError):
    """An answer that another try will not change."""


class _Busy(OSError):
    """An answer that may say when to try again."""

    def __init__(self, message: str, retry_after: str) -> None:
        from email.utils import mktime_tz, parsedate_tz

        super().__init__(message)
        date = parsedate_tz(retry_after)
        self.seconds = int(retry_after) if retry_after.isdecimal() else 0
        if date:
            self.seconds = round(mktime_tz(date) - time.time())


def is_cached(path: str) -> bool:
    """Whether a file is there, and is not what a failed download left in its place."""
    if not os.path.isfile(path) or not _is_binary(path):
        return os.path.exists(path)
    with open(path, "rb") as stream:
        return not _stand_in(stream.read(HEAD_SIZE))


def _is_binary(path: str) -> bool:
    return bool(re.fullmatch(_BINARY_NAME, path))


def _stand_in(head: bytes) -> str | None:
    """What came in place of a binary file, such as a login page."""
    kind = recognise(head[:HEAD_SIZE]) or ""
    return kind if kind.startswith(("an HTML", "a Git LFS")) else None


def data_dir() -> str:
    """Where data sets and weights are kept: `MXNET_HOME`, or else the folder that MXNet uses."""
    on_windows = os.name == "nt" and "APPDATA" in os.environ
    usual = os.path.join(os.environ["APPDATA"], "mxnet") if on_windows else os.path.expanduser("~/.mxnet")
    return os.environ.get("MXNET_HOME") or usual


def fetch(
    url: str, path: str, sha1: str | None = None, retries: int = 5, verify_ssl: bool = True, advice: str = ""
) -> None:
    """Download to `path`, making its folder. `sha1` may be the start of the hash that the file must have.

    If that fails, the error ends in `advice`, which by default says to put the file at `path`.
    """
    require(retries >= 0, f"retries must not be negative, but it is {retries}")
    require(urlsplit(url).scheme in ("http", "https", "file"), f"{url!r} is no http, https or file URL")
    os.makedirs(os.path.dirname(os.path.abspath(path)), exist_ok=True)
    for attempt in range(retries + 1):
        pending = PendingFile(path)
        try:
            _transfer(url, pending, sha1, verify_ssl)
            return commit([pending])
        except FileError:  # the disk, which another try will not mend
            raise
        except OSError as error:  # the errors of requests are among them
            failure = error
            if isinstance(error, _Refused):
                break
        finally:
            pending.discard()
        if attempt < retries:
            asked = failure.seconds if isinstance(failure, _Busy) else 0
            time.sleep(min(max(FIRST_PAUSE * 2 ** min(attempt, 10), asked), LONGEST_PAUSE))
    advice = advice or f"To go on without it, put that file at {path}"
    raise FileError(f"cannot download {url}: {failure}. {advice}")


def _transfer(url: str, pending: PendingFile, sha1: str | None, verify_ssl: bool) -> None:
    from tqdm import tqdm

    digest, received, name = hashlib.sha1(usedforsecurity=False), 0, os.path.basename(pending.name)
    with (
        _opened(url, verify_ssl) as (size, chunks),
        tqdm(desc=name, total=size or None, unit="B", unit_scale=True, mininterval=0.5) as bar,
    ):
        for chunk in chunks:
            if not (received or sha1) and _is_binary(name) and (kind := _stand_in(chunk)):
                raise _Refused(f"it is {kind}")
            digest.update(chunk)
            with pending.guard() as stream:
                received += stream.write(chunk)
            bar.update(len(chunk))
    if received < size:
        raise OSError(f"it broke off after {received} of {size} bytes")
    if not (received or sha1) and _is_binary(name) and not name.endswith(".rec"):
        raise OSError("it is empty")
    if sha1 and not digest.hexdigest().startswith(sha1):
        raise OSError(f"its SHA-1 hash is {digest.hexdigest()}, but must be {sha1}")


@contextmanager
def _opened(url: str, verify_ssl: bool) -> Iterator[tuple[int, Iterator[bytes]]]:
    """The size of what is at a URL, or 0 if that is not known, and its contents."""
    if urlsplit(url).scheme == "file":
        from urllib.request import url2pathname

        if not os.path.exists(source := url2pathname(urlsplit(url).path)):
            raise _Refused(f"No such file or directory: {source!r}")
        with open(source, "rb") as stream:
            yield os.fstat(stream.fileno()).st_size, iter(lambda: stream.read(_CHUNK), b"")
        return

    import requests

    with requests.get(url, stream=True, verify=verify_ssl, timeout=TIMEOUT) as response:
        if response.status_code != 200:
            message = f"HTTP Error {response.status_code}: {response.reason}"
            if response.status_code in (401, 403, 404, 410):
                raise _Refused(message)
            raise _Busy(message, response.headers.get("Retry-After", "").strip())
        length = "" if "Content-Encoding" in response.headers else response.headers.get("Content-Length", "")
        yield int(length) if length.isdecimal() else 0, response.iter_content(_CHUNK)
