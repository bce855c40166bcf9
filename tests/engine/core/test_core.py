import numpy as np
import pytest

from engine import StepforwardError
from engine.core.files import atomic_write
from engine.core.folds import deal, later_from_earlier, share_held_out
from engine.core.memory import require_memory
from engine.core.text import listing, number, percent, unique_names


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "report.html"
    path.write_text("old")
    with pytest.raises(StepforwardError, match="No space left"), atomic_write(path) as stream:
        stream.write(b"new")
        raise OSError(28, "No space left on device")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_job_too_large_for_memory_is_refused():
    with pytest.raises(StepforwardError, match=r"This needs about 1,000,000\.0 GB.*Use less"):
        require_memory(1e15, "This", "Use less.")


def test_wording():
    values = (1234567.8, 0.000123456, -0.0, 999.96, np.nan)
    assert list(map(number, values)) == ["1,234,568", "0.0001235", "0", "1,000", ""]
    assert list(map(percent, (0.001, 0.5, 0.999, 1))) == ["under 1%", "50%", "over 99%", "100%"]
    assert listing(list("abcd"), 2) == "a, b and 2 more"
    assert unique_names(["x", "x", "x (2)", "x"]) == ["x", "x (3)", "x (2)", "x (4)"]


@pytest.mark.parametrize("seed", range(5))
def test_splits_are_shuffled_and_stratified(seed):
    random, y = np.random.default_rng(seed), np.repeat([0.0, 1.0], [80, 20])
    labels = deal(100, 10, random, y)
    assert list(np.bincount(labels, y)) == [2] * 10
    assert list(labels) != [i % 10 for i in range(100)]
    _, held = share_held_out(100, 0.3, random, y)
    assert (len(held), y[held].sum()) == (30, 6)


def test_no_fold_sees_its_own_time_or_later():
    times = np.random.default_rng(0).integers(12, size=200)
    splits = later_from_earlier(times)
    assert len(splits) >= 4
    assert all(times[earlier].max() < times[later].min() for earlier, later in splits)
