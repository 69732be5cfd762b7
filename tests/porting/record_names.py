"""Records the public names of each of MXNet's modules. Run with MXNet's Python.

The list ships with the package, which uses it to tell a name that it lacks from a misspelt one,
to give a star import the same names, and to give classes and functions the same `__module__`.
"""

import json
import pkgutil
import re
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import FunctionType, ModuleType

import mxnet

TARGET = Path(__file__).parents[2] / "mxparams" / "_porting" / "mxnet_names.json"
# Generated copies of other modules, and the inner parts of what is absent as a whole.
SKIPPED = (
    r".*\.(_(?!internal)|gen_)|mxnet\.(tools|(numpy|numpy_extension|onnx|contrib\.onnx)\.)|.*\.numpy\w*\."
)
GENERATED = r"_?backward_|gen_(_internal|contrib|image|linalg|op|sparse)$"


def is_offered(module, name, value):
    """A module also holds what it imports for its own use, which is no part of its interface."""
    if name in getattr(module, "__all__", ()):
        return True
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return isinstance(home, str) and f"{home}.".startswith(f"{module.__name__}.")


def public_names(module):
    if module.__name__.endswith("._internal"):
        names = [name for name in module.__all__ if name[0] == "_" and not re.match("_np", name)]
    else:
        names = [n for n, value in vars(module).items() if n[0] != "_" and is_offered(module, n, value)]
    return " ".join(sorted({name for name in names if not re.match(GENERATED, name)}))


def starred_names(module):
    names = getattr(module, "__all__", [name for name in vars(module) if name[0] != "_"])
    return " ".join(sorted({name for name in names if name[0] != "_" and not re.match(GENERATED, name)}))


def homes_of(module, modules):
    """The module's own classes and functions, and those of its submodules that it offers, by their home."""
    homes = {}
    for name, value in sorted(vars(module).items()):
        if isinstance(value, type | FunctionType) and value.__qualname__ == name:
            home = modules.get(value.__module__.removeprefix("mxnet."))
            is_written = isinstance(value, type) or not re.search("<string>|gen_", value.__code__.co_filename)
            if is_written and getattr(home, name, None) is value and is_offered(module, name, value):
                homes.setdefault(value.__module__, []).append(name)
    return {home: " ".join(names) for home, names in homes.items()}


def record():
    for found in pkgutil.walk_packages(mxnet.__path__, "mxnet.", onerror=lambda name: None):
        if not re.match(SKIPPED, found.name):
            with suppress(ImportError, OSError):  # some need other packages, and some are C libraries
                import_module(found.name)
    modules = {
        name.removeprefix("mxnet").lstrip("."): module
        for name, module in sorted(sys.modules.items())
        if name.partition(".")[0] == "mxnet" and not re.match(SKIPPED, name)
    }
    names = {path: public_names(module) for path, module in modules.items()}
    starred = {path: starred_names(module) for path, module in modules.items()}
    unlike = {path: found for path, found in starred.items() if found != names[path]}
    homes = {path: found for path, module in modules.items() if (found := homes_of(module, modules))}
    recorded = {"version": 1, "modules": names, "starred": unlike, "homes": homes}
    TARGET.write_text(json.dumps(recorded, indent=0) + "\n")


if __name__ == "__main__":
    record()
