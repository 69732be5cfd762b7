"""Helpers for training on several devices, for downloads, and for blocks."""

import hashlib
import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any, Self
from urllib.parse import urlsplit

import numpy as np

from mxparams import ndarray as nd
from mxparams._frontend.array_kinds import as_classic, as_kind_of, is_np_array
from mxparams._frontend.wrapper import unwrap, unwrapping
from mxparams.context import Context
from mxparams.gluon.errors import expect
from mxparams.ndarray import NDArray
from mxparams.util import is_np_shape

_DEFAULT_REPO = "https://apache-mxnet.s3-accelerate.dualstack.amazonaws.com/"


@unwrapping
def split_data(data: NDArray, num_slice: int, batch_axis: int = 0, even_split: bool = True) -> list[NDArray]:
    """A batch in `num_slice` parts. Unless `even_split`, the first parts may be one sample longer."""
    expect(num_slice > 0, f"num_slice must be positive, but it is {num_slice}")
    share, left_over = divmod(data.shape[batch_axis], num_slice)
    expect(
        not (even_split and left_over),
        f"axis {batch_axis} of shape {data.shape} does not split into {num_slice} equal parts; "
        "even_split=False allows unequal ones",
    )
    sizes = [share + 1] * left_over + [share] * (num_slice - left_over)
    bounds = pairwise(accumulate(sizes, initial=0))
    if batch_axis == 0:
        return [data[begin:end] for begin, end in bounds]
    return [data._function("slice_axis")(data, batch_axis, begin, end) for begin, end in bounds]


@unwrapping
def split_and_load(
    data: Any, ctx_list: Sequence[Context], batch_axis: int = 0, even_split: bool = True
) -> list[NDArray]:
    """A batch split as by `split_data`, with one part on each context."""
    batch = (
        data if isinstance(data, NDArray) else (nd.np if is_np_array() else nd).array(data, ctx=ctx_list[0])
    )
    parts = [batch] if len(ctx_list) == 1 else split_data(batch, len(ctx_list), batch_axis, even_split)
    return [part.as_in_context(context) for part, context in zip(parts, ctx_list)]


def clip_global_norm(arrays: Sequence[NDArray], max_norm: float, check_isfinite: bool = True) -> Any:
    """Shrink arrays in place until their joint 2-norm is at most `max_norm`, and return the norm they had.

    It is a number or, without `check_isfinite`, an array, so that nothing waits for the device.
    """
    expect(len(arrays), "clip_global_norm needs at least one array")
    model, arrays = arrays[0], as_classic(list(unwrap(arrays)))
    home = arrays[0].context
    norm = nd.add_n(*(_sum_of_squares(array).as_in_context(home) for array in arrays)).sqrt()
    factor = nd.minimum(max_norm / (norm + 1e-8), 1)
    for array in arrays:
        array *= factor.as_in_context(array.context)
    if not check_isfinite:
        return as_kind_of(model, norm)
    if not np.isfinite(number := norm.asscalar()):
        warnings.warn(f"the norm of the arrays is {number}, so clipping them means nothing", stacklevel=2)
    return number


def _sum_of_squares(array: NDArray) -> NDArray:
    if array.stype != "default":
        return array.norm() ** 2
    flat = array.reshape(-1)
    return nd.dot(flat, flat)


def check_sha1(filename: Any, sha1_hash: str) -> bool:
    """Whether a file has this SHA-1 hash, given in hexadecimal."""
    with open(filename, "rb") as stream:
        digest = hashlib.file_digest(stream, lambda: hashlib.sha1(usedforsecurity=False))
    return digest.hexdigest() == sha1_hash


def download(
    url: str,
    path: Any = None,
    overwrite: bool = False,
    sha1_hash: str | None = None,
    retries: int = 5,
    verify_ssl: bool = True,
) -> str:
    """Fetch a URL to a file, or into a folder, and return the file's name. It appears whole or not at all.

    A file that exists is kept, unless `overwrite` is set or it lacks the hash `sha1_hash`.
    """
    from mxparams._formats.download import fetch, is_cached

    target = "" if path is None else os.path.expanduser(path)
    if path is None or os.path.isdir(target):
        name = url.rpartition("/")[2]
        expect(name and urlsplit(url).path, f"{url} ends in no file name, so give one as path")
        target = os.path.join(target, name)
    expect(retries >= 0, f"retries must not be negative, but it is {retries}")
    if not verify_ssl:
        warnings.warn(
            f"Unverified HTTPS request: with verify_ssl=False, anyone can pose as {url}", stacklevel=2
        )
    is_there = os.path.exists(target) and (check_sha1(target, sha1_hash) if sha1_hash else is_cached(target))
    if overwrite or not is_there:
        fetch(url, target, sha1_hash, retries, verify_ssl)
    return target


def replace_file(src: Any, dst: Any) -> None:
    """Move a file over another in one step."""
    os.replace(src, dst)


def _get_repo_url() -> str:
    """Where data sets and weights come from: `MXNET_GLUON_REPO`, or else MXNet's own server."""
    return (os.environ.get("MXNET_GLUON_REPO") or _DEFAULT_REPO).removesuffix("/") + "/"


def _get_repo_file_url(namespace: str, filename: str) -> str:
    return f"{_get_repo_url()}{namespace}/{filename}"


def shape_is_known(shape: Any) -> bool:
    """Whether no size of a shape is left open."""
    if shape is None:
        return False
    return min(shape, default=0) >= (0 if is_np_shape() else 1)


def _indent(text: str, spaces: int) -> str:
    """Indent every line but the first."""
    return text.replace("\n", "\n" + " " * spaces)


def _brief_print_list(names: Iterable[Any], limit: int = 7) -> str:
    quoted = [f"'{name}'" for name in names]
    if len(quoted) > limit:
        quoted[limit // 2 : -limit // 2] = ["..."]
    return ", ".join(quoted)


class HookHandle:
    """Removes a hook from its block: on `detach()`, or at the end of a `with` block."""

    def __init__(self) -> None:
        self._hooks: dict[int, Callable] = {}
        self._key = 0

    def attach(self, hooks_dict: dict[int, Callable], hook: Callable) -> Self:
        """Put the hook among a block's hooks."""
        expect(not self._key, "this handle has a hook already")
        self._hooks, self._key = hooks_dict, id(hook)
        hooks_dict[self._key] = hook
        return self

    def detach(self) -> None:
        """Remove the hook."""
        self._hooks.pop(self._key, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.detach()
