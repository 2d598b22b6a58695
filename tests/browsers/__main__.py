"""`python -m tests.browsers [firefox] [webkit]` does the main job in those named, or both."""

import argparse
import sys
import traceback
from pathlib import Path

from app.publish.site import site_files
from tests.browsers.job import STEPS
from tests.browsers.launch import BROWSERS, MissingError
from tests.browsers.visitor import Visitor
from tests.support.host import Host


def passes(name, url, pictures):
    failed = False
    with BROWSERS[name]() as driver:
        print(f"{name} {driver.capabilities['browserVersion']}", flush=True)
        visitor = Visitor(driver, url)
        for step in STEPS:
            try:
                step(visitor)
                assert not (errors := visitor.errors()), errors
            except Exception:
                traceback.print_exc()
                failed = True
            print(
                f"  {'FAILED' if failed else 'ok'}: {step.__name__.replace('_', ' ')}", flush=True
            )
            if pictures:
                driver.save_screenshot(pictures / f"{name}-{step.__name__}.png")
            if failed:
                return False
    return True


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.browsers", description=__doc__)
    parser.add_argument("browsers", nargs="*", choices=list(BROWSERS))
    parser.add_argument("--screenshots", type=Path, metavar="DIR", help="save one for each step")
    options = parser.parse_args()
    if options.screenshots:
        options.screenshots.mkdir(parents=True, exist_ok=True)
    results = []
    with Host(site_files()) as host:
        for name in options.browsers or BROWSERS:
            try:
                results.append(passes(name, host.url, options.screenshots))
            except MissingError as missing:
                print(f"{name} was not tried: {missing}")
                results.append(False)
    return 0 if all(results) else 1


sys.exit(main())
