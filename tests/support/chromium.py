"""Finds Chromium, or installs it, and starts it."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

SETTING = "LIKELIHOOD_LAB_CHROMIUM"
NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def find(playwright):
    if SETTING in os.environ:
        return os.environ[SETTING]
    own = playwright.chromium.executable_path
    return next(filter(None, map(shutil.which, NAMES)), own if Path(own).exists() else None)


def ensure():
    with sync_playwright() as playwright:
        if find(playwright):
            return
    release = Path("/etc/os-release")
    # Ubuntu's package is a snap, so only Debian's is used.
    if release.exists() and "ID=debian" in release.read_text().split() and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(
            ["apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium"], check=True
        )
    elif subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"]).returncode:
        sys.exit(f"Chromium could not be installed. Put it on PATH, or its path in {SETTING}.")


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find(playwright), args=["--disable-quic", *flags]
        )
        yield browser
        browser.close()
