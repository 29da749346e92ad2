import pytest


@pytest.fixture(scope="session")
def cases(tmp_path_factory):
    from .cases import write_cases

    folder = tmp_path_factory.mktemp("conformance")
    write_cases(folder)
    return folder
