"""Once, before the tests share the machine: install Chromium and fill the build's cache."""

from app.publish.site import site_files
from tests.support import chromium

chromium.ensure()
site_files()
