import numpy as np
import pandas as pd
import pytest

from engine.data.columns import kind_of
from engine.data.script import reading_lines


def plain_values(frame):
    """Floats, text and microseconds, so that frames compare by value."""
    types = {"number": "float64", "category": "str", "date": "datetime64[us]"}
    return frame.astype({name: types[kind_of(series)] for name, series in frame.items()})


@pytest.fixture(scope="session")
def same():
    def check(found, expected):
        pd.testing.assert_frame_equal(plain_values(found), plain_values(expected), check_exact=True)

    return check


@pytest.fixture(scope="session")
def repeat(same):
    """Runs a table's script lines and compares the result. False if it has none."""

    def check(table, columns=None):
        columns = columns or list(table.frame)
        lines = reading_lines(table, columns)
        if lines is not None:
            scope = {}
            exec("\n".join(lines), scope)
            assert set(scope["data"]) == set(columns)
            same(scope["data"][columns], table.frame[columns])
        return lines is not None

    return check


@pytest.fixture
def save(tmp_path):
    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def shops():
    random, rows = np.random.default_rng(3), 24
    area = random.integers(400, 9000, rows)
    return pd.DataFrame(
        {
            "région": random.choice(["Île", "North side", "None"], rows),
            "opened": pd.Timestamp("2019-01-20") + pd.to_timedelta(np.arange(rows) * 37, "D"),
            "area": area,
            "share": random.uniform(1, 60, rows).round(1),
            "change": random.normal(0, 4, rows).round(2),
            "sales": (area * 31.7 + random.normal(0, 900, rows)).round(2),
        }
    )
