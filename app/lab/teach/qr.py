"""A link as a QR code."""

from functools import lru_cache
from typing import NamedTuple

import segno

# The most that any QR code holds, and the width in squares past which a hall cannot scan one.
MOST_CHARACTERS, WIDEST_FOR_A_HALL = 2953, 100
_CURE = "Use fewer points, or post the link in your course and make a QR code of that page."


class Code(NamedTuple):
    svg: str
    caution: str


@lru_cache(1)
def code(address: str) -> Code:
    if len(address) > MOST_CHARACTERS:
        return Code(
            "",
            f"This link has {len(address):,} characters, and a QR code holds at most "
            f"{MOST_CHARACTERS:,}. {_CURE}",
        )
    # A screen has no smudges to correct for, and the least correction gives the largest squares.
    made = segno.make_qr(address.encode(), error="L")
    svg = made.svg_inline(omitsize=True, dark="#000", light="#fff", svgclass=None, lineclass=None)
    squares = len(made.matrix)
    caution = f"At {squares} squares across, this code is too fine to scan from far away. {_CURE}"
    return Code(svg, caution * (squares > WIDEST_FOR_A_HALL))
