"""Fetching a file so that it appears whole or not at all."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from mxparams.formats.atomic import PendingFile
from mxparams.formats.files import FileError
from mxparams.ops.errors import require

TIMEOUT = 30  # seconds of silence from the server
_CHUNK = 1 << 18


class _Refused(OSError):
    """An answer that another try will not change."""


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
    for _ in range(retries + 1):
        pending = PendingFile(path)
        try:
            _transfer(url, pending, sha1, verify_ssl)
            return pending.commit()
        except FileError:  # the disk, which another try will not mend
            raise
        except OSError as error:  # the errors of requests are among them
            failure = error
            if isinstance(error, _Refused):
                break
        finally:
            pending.discard()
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
            digest.update(chunk)
            with pending.guard() as stream:
                received += stream.write(chunk)
            bar.update(len(chunk))
    if received < size:
        raise OSError(f"it broke off after {received} of {size} bytes")
    if sha1 and not digest.hexdigest().startswith(sha1):
        raise OSError(f"its SHA-1 hash is {digest.hexdigest()}, but must be {sha1}")


@contextmanager
def _opened(url: str, verify_ssl: bool) -> Iterator[tuple[int, Iterator[bytes]]]:
    """The size of what is at a URL, or 0 if that is not known, and its contents."""
    if urlsplit(url).scheme == "file":
        from urllib.request import url2pathname

        with open(url2pathname(urlsplit(url).path), "rb") as stream:
            yield os.fstat(stream.fileno()).st_size, iter(lambda: stream.read(_CHUNK), b"")
        return

    import requests

    with requests.get(url, stream=True, verify=verify_ssl, timeout=TIMEOUT) as response:
        if response.status_code != 200:
            kind = _Refused if response.status_code in (401, 403, 404, 410) else OSError
            raise kind(f"HTTP Error {response.status_code}: {response.reason}")
        length = "" if "Content-Encoding" in response.headers else response.headers.get("Content-Length", "")
        yield int(length) if length.isdecimal() else 0, response.iter_content(_CHUNK)
