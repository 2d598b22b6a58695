from contextlib import ExitStack

import pytest

from tests.support.chromium import chromium
from tests.support.driver import DESKTOP, Lab
from tests.support.host import Host


class Watch:
    """A browser context that records console errors and requests to other origins."""

    def __init__(self, browser, origins, **options):
        self.context = browser.new_context(**{**DESKTOP, "service_workers": "block", **options})
        self.origins, self.errors, self.strays = origins, [], []
        self.context.on("console", self._console)
        self.context.on("weberror", lambda error: self.errors.append(str(error.error)))
        self.context.on("request", self._request)

    def _console(self, message):
        if message.type == "error":
            self.errors.append(message.text)

    def _request(self, request):
        if not request.url.startswith((*(f"{each}/" for each in self.origins), "data:", "blob:")):
            self.strays.append(request.url)

    def check(self, errors_expected=False):
        errors, strays, self.errors, self.strays = self.errors, self.strays, [], []
        assert not strays
        assert errors_expected or not errors


@pytest.fixture(scope="session")
def browser(full):
    # Optimising Python's WebAssembly costs a short test more than it saves.
    with chromium(*[] if full else ["--js-flags=--liftoff-only"]) as started:
        yield started


@pytest.fixture(scope="session")
def _shared(browser, site):
    with Host(site) as host:
        watch = Watch(browser, [host.origin])
        page = watch.context.new_page()
        page.goto(host.url)
        driver = Lab(page).ready()
        yield driver, watch, driver.state


@pytest.fixture
def lab(_shared):
    """A running lab on its opening example. Tests share it, to spare a start of Python each."""
    driver, watch, opening = _shared
    driver.mouse.up()
    driver.mouse.move(0, 0)
    driver.page.evaluate("""() => {
        document.activeElement.blur();
        document.querySelector('[data-slot=banner]:not([hidden]) button')?.click();
    }""")
    driver.set(x=[], y=[])
    driver.set(**opening)
    yield driver
    watch.check()


@pytest.fixture
def new_host(site):
    """Starts a Host of the site, or of other files."""
    with ExitStack() as stack:

        def start(files=site, **habits):
            host = stack.enter_context(Host(files, **habits))
            start.origins.append(host.origin)
            return host

        start.origins = []
        yield start


@pytest.fixture
def host(new_host):
    return new_host()


@pytest.fixture
def visit(browser, new_host):
    """Opens an address in a fresh browser, without waiting for Python."""
    watches = []

    def open_page(url, errors_expected=False, wait_until="domcontentloaded", script="", **options):
        watch = Watch(browser, new_host.origins, **options)
        watches.append((watch, errors_expected))
        page = watch.context.new_page()
        page.add_init_script(script)
        page.goto(url, wait_until=wait_until)
        return Lab(page)

    yield open_page
    for watch, _ in watches:
        watch.context.close()
    for watch, errors_expected in watches:
        watch.check(errors_expected)
