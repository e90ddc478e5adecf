import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data_folder():
    folder = os.environ.get("ISOGLOSS_DATA")
    if not folder:
        pytest.skip("ISOGLOSS_DATA does not name the folder of public data sets")
    return Path(folder)


@pytest.fixture(scope="session")
def synthetic():
    """The demo's posts, with the truth beside them."""
    from isogloss.synthetic import generate

    return generate()


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory):
    import isogloss

    folder = tmp_path_factory.mktemp("demo")
    isogloss.demo(output=folder)
    return folder
