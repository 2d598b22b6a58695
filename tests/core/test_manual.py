import doctest
from pathlib import Path

import numpy as np


def test_the_manuals_examples_give_what_it_shows():
    manual = Path(__file__).parents[2] / "docs" / "core.md"
    with np.printoptions():
        result = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed
