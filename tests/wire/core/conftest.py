import pytest

from core import EXAMPLES, TEST_SERVER


@pytest.fixture
def examples(serve):
    return serve(*EXAMPLES)


@pytest.fixture
def serve_tests(serve):
    return lambda *arguments, **options: serve(*arguments, program=TEST_SERVER, **options)


@pytest.fixture
def server(serve_tests):
    return serve_tests()
