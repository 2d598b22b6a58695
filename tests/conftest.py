import pytest


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run the long sweeps whole")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        items[:] = [item for item in items if not item.get_closest_marker("long")]


@pytest.fixture(scope="session")
def full(request):
    """Whether sweeps run whole, as under `build.py test --full`."""
    return request.config.getoption("--full")


@pytest.fixture(scope="session")
def site():
    """The built site: bytes by path."""
    from app.publish.site import site_files

    return site_files()
