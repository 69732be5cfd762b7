"""`python -m mxparams` is the `mxparams` command."""

import sys

from mxparams._porting.cli import main

if __name__ == "__main__":
    sys.exit(main())
