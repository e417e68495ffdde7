"""How loops are compiled. They run on our own threads: numba's may not survive spaCy's fork."""

import numba
from numba.extending import register_jitable

# Sums may be reordered, so that they vectorise. The order is still the same for every batch.
_OPTIONS = {"error_model": "numpy", "fastmath": {"reassoc", "contract"}}

# Called from Python.
kernel = numba.njit(cache=True, nogil=True, **_OPTIONS)

# Called only from kernels. With no wrapper for Python, it compiles much sooner.
helper = register_jitable(**_OPTIONS)

# Pasted into its caller, which saves counting references to the array arguments.
inlined = numba.njit(inline="always")
