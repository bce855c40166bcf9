import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def pytest_addoption(parser):
    parser.addoption("--shared", type=Path, help="the folder that holds reference/ and files/")


@pytest.fixture(scope="session")
def shared(request):
    """Public data sets that belong to others and so are not part of the project."""
    folder = request.config.getoption("--shared")
    if folder is None:
        pytest.skip("needs --shared=FOLDER")
    return folder.resolve()


@pytest.fixture(scope="session")
def reference(shared):
    return shared / "reference"
