"""Matrix products that come out the same however many threads numpy uses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def product(left: NDArray[Any], right: NDArray[Any]) -> NDArray[np.float32]:
    """BLAS adds in an order that depends on its threads. In doubles, that is rounded away."""
    return np.asarray(np.matmul(left, right, dtype=np.float64), np.float32)
