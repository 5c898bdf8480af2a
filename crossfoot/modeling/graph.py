"""Runs an int8 ONNX graph, by the quickest kernel that is exact on this processor."""

from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from crossfoot.modeling.threads import default_threads

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

PROBE = bytes.fromhex(
    "08083a440a180a01780a0177120179220d4d61744d756c496e74656765721201672a0f080408011003420177"
    "4a047f7f7f7f5a090a017812040a02080262090a017912040a02080642040a001011"
)
"""A graph that multiplies its input by a column of four 127s."""


class Graph:
    """An ONNX graph, called like the torch module that it was exported from."""

    def __init__(self, graph: bytes, threads: int | None = None) -> None:
        self._session = _session(graph, threads or default_threads(), _fast_product_overflows())
        self._names = [entry.name for entry in self._session.get_inputs()]

    @property
    def inputs(self) -> int:
        return len(self._names)

    def __call__(self, *inputs: NDArray[Any]) -> list[Floats]:
        outputs: list[Floats] = self._session.run(None, dict(zip(self._names, inputs, strict=True)))
        return outputs


def _session(graph: bytes, threads: int, careful: bool) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.add_session_config_entry("session.x64quantprecision", str(int(careful)))
    # Several graphs take turns, so threads that spin after one would slow the next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


@cache
def _fast_product_overflows() -> bool:
    """It does on x86 without VNNI. The careful one takes twice as long, even with VNNI."""
    (result,) = _session(PROBE, 1, careful=False).run(None, {"x": np.full((8, 4), 255, np.uint8)})
    return bool((result != 4 * 255 * 127).any())
