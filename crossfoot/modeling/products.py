"""Matrix products in numpy, on one thread and the same on every processor."""

from functools import cache
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
_lock = Lock()
"""The limit is the whole process's, so two callers at once could leave it set."""


def product(left: NDArray[Any], right: NDArray[Any]) -> NDArray[np.float32]:
    """BLAS adds in an order that depends on the processor. In doubles, that is rounded away.

    Its threads would spin for a tenth of a second afterwards, on the cores that the networks need.
    """
    with _lock, _controller().limit(limits=1, user_api="blas"):
        return np.asarray(np.matmul(left, right, dtype=np.float64), np.float32)
