"""What an instructor waits for on the Teach page."""

import time
from statistics import median

from tests.benchmark.measuring import table
from tests.support.driver import DESKTOP, Lab
from tests.support.host import Host

RUNS = 3
# What is chosen, how many variants, and the button.
FILES = {
    "SCORM lesson, self-contained": ("A lesson", 5, "self-contained"),
    "SCORM quiz, self-contained": ("A quiz", 5, "self-contained"),
    "SCORM quiz, thin": ("A quiz", 5, "thin"),
    "Moodle XML, 1 variant": ("A quiz", 1, "Moodle XML"),
    "Moodle XML, 5 variants": ("A quiz", 5, "Moodle XML"),
    "Moodle XML, 20 variants": ("A quiz", 20, "Moodle XML"),
    "QTI, 5 variants": ("A quiz", 5, "QTI"),
}


def _download(page, button):
    began = time.perf_counter()
    with page.expect_download(timeout=120_000) as arriving:
        page.get_by_role("button", name=f"Download {button}").click()
    return time.perf_counter() - began, arriving.value.path().stat().st_size / 1e3


def section(browser, site):
    rows = []
    with Host(site) as host, browser.new_context(**DESKTOP) as context:
        page = context.new_page()
        page.goto(f"{host.url}teach/")
        Lab(page).ready()
        page.get_by_label("Questions on").select_option("all")
        for name, (chosen, variants, button) in FILES.items():
            page.get_by_role("radio", name=chosen).check()
            page.get_by_label("public address").fill("https://example.edu/lab")
            page.get_by_label("Variants of each").fill(str(variants))
            runs = [_download(page, button) for _ in range(RUNS)]
            seconds, size = map(median, zip(*runs, strict=True))
            rows.append([name, f"{size:,.0f} kB", f"{seconds:.1f} s"])
    return f"""## Teach

From the press until the download starts; medians of {RUNS}. Question files hold every topic,
with a new seed each time.

{table(["File", "Size", "Time"], rows)}"""
