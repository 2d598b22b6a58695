"""The numbers of each real set: its inputs, then y, then perhaps which points are held out."""

import os
from functools import cache

import numpy as np
from numpy.typing import NDArray

# Without pathlib, which every lesson would have to download.
FOLDER = os.path.dirname(__file__)  # noqa: PTH120
HELD_OUT = "held out"


@cache
def columns(name: str) -> dict[str, NDArray[np.float64]]:
    with open(f"{FOLDER}/{name}.csv", encoding="utf-8") as file:  # noqa: PTH123
        head, *rows = file.read().splitlines()
    numbers = np.array([row.split(",") for row in rows], dtype=float)
    numbers.flags.writeable = False
    return dict(zip(head.split(","), numbers.T, strict=True))
