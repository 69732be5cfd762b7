"""Which hook fills a parameter of a given name. Each entry point has its own table; the first match wins."""

from fnmatch import fnmatchcase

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


def hook_name(table: Table, name: str) -> str | None:
    """The hook for a parameter, or None if the table does not know its name."""
    return next((hook for pattern, hook in table.items() if fnmatchcase(name, pattern)), None)
