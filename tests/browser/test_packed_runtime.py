"""The browser's Python, cut down as the site ships it, gives the answers that CPython gives."""

from importlib import import_module

import numpy as np
import pytest

from tests.core import cases_linear
from tests.core.exact_inference import REFERENCE
from tests.support.packed_runtime import TESTS, answers_inside

CASES = [
    ".".join(p.relative_to(TESTS.parent).with_suffix("").parts) for p in TESTS.glob("*/cases_*.py")
]


@pytest.mark.parametrize("module", sorted(CASES))
def test_the_packed_runtime_agrees_with_cpython(module, browser, site, full):
    reference = REFERENCE if REFERENCE.is_dir() else None
    inside = answers_inside(browser, site, module, reference, full)
    outside = import_module(module).answers(reference, full)
    assert list(inside) == list(outside)
    for name, expected in outside.items():
        if isinstance(expected, str):
            assert inside[name] == expected, name
        else:
            size = np.abs(np.nan_to_num(expected, posinf=0, neginf=0)).max(initial=0)
            assert inside[name] == pytest.approx(expected, rel=1e-6, abs=1e-9 * size + 1e-12), name
    if reference and module == cases_linear.__name__:
        for name, (_, record) in cases_linear.nist_cases(reference).items():
            certified = record["certified"]["params"]
            assert inside[f"nist/{name}"] == pytest.approx(certified, rel=1e-10, abs=0), name
