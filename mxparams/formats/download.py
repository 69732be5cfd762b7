"""Fetching a file so that it appears whole or not at all."""

import hashlib
import os
import ssl
from http.client import HTTPException, IncompleteRead
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

from mxparams.formats.atomic import PendingFile
from mxparams.formats.files import FileError
from mxparams.ops.errors import require

TIMEOUT = 30  # seconds of silence from the server
_CHUNK = 1 << 18


class _WrongContent(Exception):
    pass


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
        except (OSError, HTTPException, _WrongContent) as error:
            failure = error
            if isinstance(error, HTTPError) and error.code in (401, 403, 404, 410):
                break
        finally:
            pending.discard()
    advice = advice or f"To go on without it, put that file at {path}"
    raise FileError(f"cannot download {url}: {failure}. {advice}")


def _transfer(url: str, pending: PendingFile, sha1: str | None, verify_ssl: bool) -> None:
    from tqdm.auto import tqdm

    context = ssl.create_default_context()
    if not verify_ssl:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    digest, received = hashlib.sha1(usedforsecurity=False), 0
    with urlopen(url, timeout=TIMEOUT, context=context) as response:
        announced = int(response.headers.get("Content-Length", 0))
        name = os.path.basename(pending.name)
        with tqdm(desc=name, total=announced or None, unit="B", unit_scale=True, mininterval=0.5) as bar:
            while chunk := response.read(_CHUNK):
                digest.update(chunk)
                with pending.guard() as stream:
                    received += stream.write(chunk)
                bar.update(len(chunk))
    if received < announced:
        raise IncompleteRead(b"", announced - received)
    if sha1 and not digest.hexdigest().startswith(sha1):
        raise _WrongContent(f"its SHA-1 hash is {digest.hexdigest()}, but must be {sha1}")
