import numpy as np
from onnx import TensorProto, helper, numpy_helper

from crossfoot.modeling.graph import PROBE, Graph


def product(depth):
    weights = numpy_helper.from_array(np.full((depth, 1), 127, np.int8), "w")
    given = helper.make_tensor_value_info("x", TensorProto.UINT8, None)
    result = helper.make_tensor_value_info("y", TensorProto.INT32, None)
    node = helper.make_node("MatMulInteger", ["x", "w"], ["y"])
    graph = helper.make_graph([node], "g", [given], [result], [weights])
    versions = {"ir_version": 8, "opset_imports": [helper.make_opsetid("", 17)]}
    return helper.make_model(graph, **versions).SerializeToString()


def test_the_probe_is_the_product_that_it_says():
    assert product(4) == PROBE


def test_the_largest_int8_product_is_exact_on_this_processor():
    (result,) = Graph(product(64), 1)(np.full((9, 64), 255, np.uint8))
    assert (result == 64 * 255 * 127).all()
