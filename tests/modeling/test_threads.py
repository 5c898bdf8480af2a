import threading

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from crossfoot.modeling.products import product
from crossfoot.modeling.threads import started


@pytest.mark.parametrize("threads", [1, 2])
def test_started_work_comes_back_in_order(threads):
    assert started(str, range(9), threads)() == list("012345678")


@pytest.mark.parametrize("threads", [1, 2])
def test_an_error_in_started_work_reaches_the_caller(threads):
    wait = started(int, ["1", "x"], threads)
    with pytest.raises(ValueError, match="x"):
        wait()


def test_one_thread_means_the_callers_own():
    assert started(lambda _: threading.get_ident(), [0], 1)() == [threading.get_ident()]


def test_products_leave_the_callers_blas_as_it_was():
    square = np.ones((200, 200), np.float32)
    with threadpool_limits(2, user_api="blas"):
        before = threadpool_info()
        products = started(lambda each: product(each, each), [square] * 40, 4)()
        assert threadpool_info() == before
    assert np.all(np.array(products) == 200)
