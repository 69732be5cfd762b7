"""Two GPUs made of the host, under the real CuPy. `install()` must come before `import cupy`.

Only what lies below CuPy is replaced: CUDA's runtime and driver (`runtime.py`), the compiler (`compiler.py`),
and cuBLAS, cuRAND and Thrust (`libraries.py`). CUB is off. What needs cuSOLVER, cuSPARSE or cuFFT raises
`Unavailable`. Threads take turns, so no race shows, and no time means anything.
"""

import os

from tests.cuda.host.log import Unavailable, counting, record


def install():
    os.environ["CUPY_ACCELERATORS"] = ""
    from tests.cuda.host import compiler, libraries, runtime

    runtime.install()
    compiler.install_driver()
    libraries.install()
    compiler.install()
