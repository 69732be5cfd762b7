"""Which hook fills a parameter of a given name. Each entry point has its own table; the first match wins."""

from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from mxparams import _homes

Table = dict[str, str]

# `initializer.apply(name, array)`
SCALA: Table = {
    "upsampling*": "initBilinear",
    "*weight": "initWeight",
    "*bias": "initBias",
    "*gamma": "initGamma",
    "*beta": "initBeta",
    "*moving_mean": "initZero",
    "*moving_var": "initZero",
    "*moving_avg": "initZero",
}

_PYTHON: Table = {
    "*weight": "_init_weight",
    "*bias": "_init_bias",
    "*gamma": "_init_gamma",
    "*beta": "_init_beta",
    "*min": "_init_zero",
    "*max": "_init_one",
}

# `initializer("name", array)`
PLAIN: Table = {
    "upsampling*": "_init_bilinear",
    "stn_loc*weight": "_init_zero",
    "stn_loc*bias": "_init_loc_bias",
    **_PYTHON,
    "*moving_mean": "_init_zero",
    "*moving_var": "_init_one",
    "*moving_inv_var": "_init_zero",
    "*moving_avg": "_init_zero",
}

# `initializer(InitDesc("name"), array)`, for a variable with no `__init__` attribute
DESCRIBED: Table = {
    **_PYTHON,
    "*weight_quantize": "_init_quantized_weight",
    "*bias_quantize": "_init_quantized_bias",
}

# A variable's own initializer, and in Gluon the network's too
OWN: Table = {"*": "_init_weight"}

# The two spellings of each hook.
TWINS = {
    "initWeight": "_init_weight",
    "initBias": "_init_bias",
    "initGamma": "_init_gamma",
    "initBeta": "_init_beta",
    "initZero": "_init_zero",
    "initBilinear": "_init_bilinear",
    "initDefault": "_init_default",
}
_CONSTANT_HOOKS = {"initZero": "0", "_init_one": "1"}


def match(table: Table, name: str) -> tuple[str, str]:
    """The first pattern that matches a name, and its hook."""
    matches = (row for row in table.items() if fnmatchcase(name, row[0]))
    return next(matches, ("any other name", "_init_default"))


class Explained(NamedTuple):
    """How one parameter would be filled."""

    rule: str  # what matched, step by step; or the error that filling would raise
    initializer: Any  # the one that wins; None if there is none
    hook: str  # its method that fills the array
    scale: float | None  # the bound or standard deviation of random weights
    overridden: tuple[Any, ...]  # the initializers that lost


class Explanation(dict[str, Explained]):
    """An `Explained` for each parameter's name. It prints as a table."""

    def __repr__(self) -> str:
        rows: list[tuple[str, ...]] = [("name", "rule", "filled by", "scale", "overrides")]
        for name, (rule, initializer, hook, scale, overridden) in self.items():
            method = "" if hook in ("", "initWeight", "_copy") else f".{hook}"
            winner = "" if initializer is None else f"{initializer!r}{method}"
            if _homes.is_ours(type(initializer)):  # a subclass may fill in other values
                winner = _CONSTANT_HOOKS.get(hook, winner)
            shown_scale = "" if scale is None else f"{scale:.4g}"
            cells = name, rule, winner, shown_scale, ", ".join(map(repr, overridden))
            rows.append(tuple(" ".join(cell.split()) for cell in cells))
        fitting = [row for row in rows if not row[1].startswith("error: ")]  # a message runs past the columns
        widths = [max(len(row[0]) for row in rows), *(max(map(len, cells)) for cells in [*zip(*fitting)][1:])]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
