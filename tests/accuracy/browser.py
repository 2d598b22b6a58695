"""NIST's linear sets inside the runtime that the site ships."""

from app.publish.site import site_files
from tests.accuracy.nonlinear import digits, table
from tests.core import cases_linear as cases
from tests.core.exact_inference import REFERENCE
from tests.support.chromium import chromium, ensure
from tests.support.packed_runtime import answers_inside


def section():
    ensure()
    with chromium() as browser:
        inside = answers_inside(browser, site_files(), cases.__name__, REFERENCE, False)
    rows = [
        [name, digits(inside[f"nist/{name}"], record["certified"]["params"], 15)]
        for name, (_, record) in cases.nist_cases(REFERENCE).items()
    ]
    return f"""## NIST linear regression in the browser's runtime

The same sets through `core.fit`, in the packed Pyodide that the site ships, in Chromium.

{table(["Set", "Correct digits"], rows)}"""
