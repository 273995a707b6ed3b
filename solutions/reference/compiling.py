"""Numba's decorator, which keeps what it compiles if NUMBA_CACHE_DIR names a folder for that.

`pegboard bench` names one. Elsewhere nothing is kept, since Numba would not notice a change to a function
that another file's function calls.
"""

import os
from functools import partial
from typing import Any

import numba

njit: Any = partial(numba.njit, cache="NUMBA_CACHE_DIR" in os.environ)
