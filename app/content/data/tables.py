"""The numbers of each real set: its inputs, then y, then perhaps which points are held out."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).parent
HELD_OUT = "held out"


@cache
def columns(name: str) -> dict[str, NDArray[np.float64]]:
    head, *rows = (FOLDER / f"{name}.csv").read_text(encoding="utf-8").splitlines()
    numbers = np.array([row.split(",") for row in rows], dtype=float)
    numbers.flags.writeable = False
    return dict(zip(head.split(","), numbers.T, strict=True))
