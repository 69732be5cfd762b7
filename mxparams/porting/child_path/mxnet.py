"""What `import mxnet` finds in a child process: it installs the alias and steps aside."""

import sys

import mxparams

if __name__ == "mxnet":
    sys.modules["mxnet"] = mxparams
    mxparams.install()
