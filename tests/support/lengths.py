"""Which cases of a test wait for `--full`."""

import pytest


def long_but(usual, cases):
    """`cases` for `parametrize`, of which only those in `usual` run by default."""
    return [
        case
        if case in usual
        else pytest.param(*(case if isinstance(case, tuple) else [case]), marks=pytest.mark.long)
        for case in cases
    ]
