"""How large a file may be. A larger one is refused before it is parsed."""

from app.lab.kinds import MAX_POINTS

MOST_BYTES = 50_000_000
MOST_LINES = MAX_POINTS + 1
MOST_CELLS = 10_000_000


def check_bytes(size: int, how: str = "") -> None:
    if size > MOST_BYTES:
        megabytes = -(-size // 100_000) / 10
        raise ValueError(
            f"it is {megabytes:,g} MB{how}, and the lab takes {MOST_BYTES // 1_000_000} MB"
        )


def check_rows(count: int, most: int = MOST_LINES) -> None:
    if count > most:
        raise ValueError(f"it has {count:,} rows, and the lab takes {MAX_POINTS:,} and a header")


def check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise ValueError(f"it spans {count:,} cells, and the lab takes {MOST_CELLS:,}")
