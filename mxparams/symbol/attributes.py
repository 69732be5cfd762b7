"""The attributes of a node that are no options. They are stored as `__key__`, and shown both ways."""

from collections.abc import Mapping

from mxparams.ops.errors import InvalidValue

HIDDEN_KEYS = ("ctx_group", "lr_mult", "wd_mult", "force_mirroring", "mirror_stage")


def stored_key(key: str) -> str:
    """The key under which an attribute is kept."""
    if key in HIDDEN_KEYS:
        return f"__{key}__"
    for hidden in HIDDEN_KEYS:
        if key.endswith(f"_{hidden}"):
            owner = key.removesuffix(f"_{hidden}")
            raise InvalidValue(
                f"{key} is no longer accepted; pass {owner}=Variable(name, {hidden}=...) instead"
            )
    return key


def shown(attrs: Mapping[str, str]) -> dict[str, str]:
    """The attributes, the hidden ones under their plain keys too."""
    return {**attrs, **{key: attrs[f"__{key}__"] for key in HIDDEN_KEYS if f"__{key}__" in attrs}}
