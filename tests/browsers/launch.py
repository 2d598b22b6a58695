"""Starts Firefox and WebKitGTK from PATH. Paths are given, so Selenium downloads nothing."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from selenium import webdriver

WIDTH, HEIGHT = 1366, 768


class MissingError(Exception):
    pass


def _program(*names, get):
    for name in names:
        if path := shutil.which(name):
            return path
    raise MissingError(f"{' or '.join(names)} is not on PATH. Get it with {get}.")


def _sized(driver):
    """The page, not the window around it, gets the size."""
    driver.set_window_size(WIDTH, HEIGHT)
    across, down = driver.execute_script("return [innerWidth, innerHeight]")
    driver.set_window_size(2 * WIDTH - across, 2 * HEIGHT - down)
    return driver


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox", get="`apt install firefox-esr`")
    options.add_argument("-headless")
    get = "`micromamba install -c conda-forge geckodriver` or `cargo install geckodriver`"
    service = webdriver.FirefoxService(_program("geckodriver", get=get))
    with webdriver.Firefox(options, service) as driver:
        yield _sized(driver)


@contextmanager
def _screen():
    """A screen of its own: WebKitGTK has no headless mode."""
    command = [_program("Xvfb", get="`apt install xvfb`"), "-displayfd", "1", "-nolisten", "tcp"]
    command += ["-screen", "0", "1600x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def webkit():
    path = _program("WebKitWebDriver", get="`apt install webkit2gtk-driver` (Linux only)")
    with _screen() as display:
        environment = os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11"}
        # That screen has no graphics card, and imitating one is slow.
        environment["WEBKIT_SKIA_ENABLE_CPU_RENDERING"] = "1"
        service = webdriver.WebKitGTKService(path, env=environment)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            yield _sized(driver)


BROWSERS = {"firefox": firefox, "webkit": webkit}
