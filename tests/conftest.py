import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")
# Tests run side by side, where threads of their own would only compete.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def shared_data():
    folder = os.environ.get("SITESOUND_TEST_DATA")
    if not folder:
        pytest.skip("SITESOUND_TEST_DATA names no folder of real recordings")
    return Path(folder)
