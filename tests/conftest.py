import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data_folder():
    folder = os.environ.get("ISOGLOSS_DATA")
    if not folder:
        pytest.skip("ISOGLOSS_DATA does not name the folder of public data sets")
    return Path(folder)
