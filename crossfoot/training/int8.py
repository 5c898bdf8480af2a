"""Torch modules to int8 ONNX graphs, and the weights of such a graph back into torch.

Weights get one scale for each output column, and activations one for each token, found as the
graph runs. onnxruntime's own quantiser gives a whole batch one scale, which would let a
header's vector, and so an answer, depend on what else was encoded with it.
"""

import io
import warnings
from collections.abc import Mapping

import numpy as np
import onnx
import torch
from onnx import NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

from crossfoot.modeling.graph import Floats

SMALLEST = 16_384
"""A matrix with fewer entries stays float32: it costs little, and is often the sensitive one."""

_CONSTANTS: dict[str, np.ndarray] = {
    "int8.step": np.array(1 / 127, np.float32),
    "int8.zero": np.array(128, np.uint8),
    "int8.tiny": np.array(1e-6, np.float32),
}


def export(
    module: nn.Module,
    inputs: Mapping[str, tuple[Tensor, int]],
    outputs: int = 1,
    quantised: bool = True,
) -> bytes:
    """`inputs` gives an example of each argument, and how many of its leading axes vary."""
    # The exporter renames a weight that has an input's name, and `weights_of` would not find it.
    axes = {
        f"input.{name}": {axis: f"{name}{axis}" for axis in range(varying)}
        for name, (_, varying) in inputs.items()
    }
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracing exporter warns that it is the older one
        torch.onnx.export(
            module.cpu().eval(),
            tuple(example for example, _ in inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(axes),
            output_names=[f"output{index}" for index in range(outputs)],
            dynamic_axes=axes,
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    if quantised:
        _quantise(model.graph)
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    for node in model.graph.node:
        node.doc_string = ""  # holds stack traces, with this machine's paths
    return bytes(model.SerializeToString())


def weights_of(module: nn.Module, graph: bytes) -> dict[str, Tensor]:
    """Those that `export` wrote for such a module."""
    parsed = onnx.load_from_string(graph).graph
    stored = {entry.name: numpy_helper.to_array(entry) for entry in parsed.initializer}
    for node in parsed.node:  # the exporter stores equal weights once
        if node.op_type == "Identity" and node.input[0] in stored:
            stored[node.output[0]] = stored[node.input[0]]
    state = {
        name: stored[name] if name in stored else stored[f"{name}.int8"] * stored[f"{name}.scale"]
        for name in module.state_dict()
    }
    return {name: torch.tensor(array) for name, array in state.items()}


def _quantise(graph: onnx.GraphProto) -> None:
    stored = {entry.name: numpy_helper.to_array(entry) for entry in graph.initializer}
    large = {name for name, array in stored.items() if array.ndim == 2 and array.size >= SMALLEST}
    nodes: list[NodeProto] = []
    quantised: set[str] = set()
    for node in graph.node:
        if node.op_type == "Gather" and node.input[0] in large:
            stored |= _rounded(node.input[0], stored[node.input[0]], axis=1)
            nodes += _gather(node)
        elif node.op_type == "MatMul" and node.input[1] in large:
            stored |= _rounded(node.input[1], stored[node.input[1]], axis=0)
            if node.input[0] not in quantised:
                quantised.add(node.input[0])
                nodes += _activations(node.input[0])
            nodes += _product(node)
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    del graph.node[:], graph.initializer[:]
    graph.node.extend(nodes)
    graph.initializer.extend(
        numpy_helper.from_array(array, name)
        for name, array in (stored | _CONSTANTS).items()
        if name in used
    )


def _rounded(name: str, weight: Floats, axis: int) -> dict[str, np.ndarray]:
    scale = np.maximum(np.abs(weight).max(axis, keepdims=axis == 1), 1e-12) / 127
    return {f"{name}.int8": np.round(weight / scale).astype(np.int8), f"{name}.scale": scale}


def _gather(node: NodeProto) -> list[NodeProto]:
    (table, index), (out,) = node.input, node.output
    return [
        helper.make_node("Gather", [f"{table}.int8", index], [f"{out}.int8"]),
        helper.make_node("Gather", [f"{table}.scale", index], [f"{out}.scale"]),
        helper.make_node("Cast", [f"{out}.int8"], [f"{out}.float"], to=TensorProto.FLOAT),
        helper.make_node("Mul", [f"{out}.float", f"{out}.scale"], [out]),
    ]


def _activations(x: str) -> list[NodeProto]:
    return [
        helper.make_node("Abs", [x], [f"{x}.abs"]),
        helper.make_node("ReduceMax", [f"{x}.abs"], [f"{x}.max"], axes=[-1]),
        helper.make_node("Add", [f"{x}.max", "int8.tiny"], [f"{x}.range"]),
        helper.make_node("Div", [x, f"{x}.range"], [f"{x}.unit"]),
        helper.make_node("QuantizeLinear", [f"{x}.unit", "int8.step", "int8.zero"], [f"{x}.uint8"]),
    ]


def _product(node: NodeProto) -> list[NodeProto]:
    (x, weight), (out,) = node.input, node.output
    operands = [f"{x}.uint8", f"{weight}.int8", "int8.step", f"{weight}.scale", "int8.zero"]
    return [
        helper.make_node("MatMulIntegerToFloat", operands, [f"{out}.raw"], domain="com.microsoft"),
        helper.make_node("Mul", [f"{out}.raw", f"{x}.range"], [out]),
    ]
