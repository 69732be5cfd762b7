"""What `import mxnet` finds in a child process: it installs the alias and steps aside.

A Python of another environment keeps its own MXNet. It may be an old one, so the syntax here is too.
"""

import os
import sys

if __name__ == "mxnet":
    _here = os.path.dirname(os.path.abspath(__file__))
    _elsewhere = [folder for folder in sys.path if os.path.abspath(folder) != _here]
    _has_own = any(os.path.isfile(os.path.join(folder, "mxnet", "__init__.py")) for folder in _elsewhere)
    if _has_own and os.environ.get("MXPARAMS_ALIAS_PREFIX", sys.prefix) != sys.prefix:
        sys.path[:] = _elsewhere
        _stand_in = sys.modules.pop("mxnet")  # Python 2 would clear a module that nothing refers to
        __import__("mxnet")
    else:
        import mxparams

        sys.modules["mxnet"] = mxparams
        mxparams.install()
