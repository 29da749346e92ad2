import pytest


@pytest.fixture(autouse=True)
def _apps_need_c(native):
    """Skip, or in CI fail, without the extensions."""
