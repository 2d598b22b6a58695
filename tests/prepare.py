"""Before the tests, side by side: check types, install Chromium and fill the build's cache."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from app.publish.site import site_files
from tests.support import chromium

with ThreadPoolExecutor() as pool:
    types = pool.submit(subprocess.run, [sys.executable, "-m", "mypy"])
    browser = pool.submit(chromium.ensure)
    site_files()
    browser.result()
    sys.exit(types.result().returncode)
