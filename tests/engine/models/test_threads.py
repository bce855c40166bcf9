import pytest
from threadpoolctl import threadpool_info

from engine.core.errors import Cancelled
from engine.core.progress import Progress
from engine.models.threads import in_shares, one_blas_thread


def test_overlapping_jobs_give_blas_its_threads_back():
    with one_blas_thread():
        pass
    before, first, second = threadpool_info(), one_blas_thread(), one_blas_thread()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"} == {1}
    second.__exit__(None, None, None)
    assert threadpool_info() == before


def test_shares_cover_the_items_in_order_and_all_end_on_stop():
    parts = in_shares(lambda items, _: list(items), range(9), Progress())
    assert [item for part in parts for item in part] == list(range(9))

    def until_stopped(items, progress):
        assert progress.stop.wait(30)
        progress.check()

    progress = Progress()
    progress.stop.set()
    with pytest.raises(Cancelled):
        in_shares(until_stopped, range(9), progress)
