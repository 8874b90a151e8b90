import pytest


@pytest.fixture
def store(tmp_path):
    """Where the test's store is, once something has been written."""
    return tmp_path / "data" / "store.db"


@pytest.fixture
def start(serve, store):
    return lambda *more, **options: serve("--tools", "store", "--store", store, *more, **options)


@pytest.fixture
def server(start):
    return start()
