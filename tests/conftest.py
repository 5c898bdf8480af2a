import os
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"

os.environ.pop("CROSSFOOT_DEBUG", None)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def state_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "reports").is_dir():
        pytest.skip("the real reports and data sets are not in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def data(shared, tmp_path_factory):
    """The folder of unpacked data sets."""
    import tarfile

    if (ROOT / "data" / "finqa").is_dir():
        return ROOT / "data"
    folder = tmp_path_factory.mktemp("data")
    for archive in (shared / "data").glob("*.tar.xz"):
        with tarfile.open(archive) as tar:
            tar.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
            tar.extractall(folder)
    return folder
