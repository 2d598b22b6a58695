"""A lesson's own data file, read as the lab reads a student's."""

from pathlib import Path

from app.content.data import SETS
from app.lab.data.reading.source import Choice, Source
from app.lab.examples import EXAMPLES
from app.lab.kinds import MAX_INPUTS

MOST_ROWS = 2000
LARGEST = 1_000_000


def _is_inside(path: Path, folder: Path) -> bool:
    try:
        return path.resolve().is_relative_to(folder.resolve()) and path.is_file()
    except (OSError, ValueError):
        # A name that is too long, or holds a character that none may.
        return False


def columns(folder: Path, name: str) -> dict[str, list[float]]:
    """Every numeric column by its name: the inputs, then y."""
    path = folder / name
    if not _is_inside(path, folder):
        built_in = ", ".join(["none", *EXAMPLES, *SETS])
        raise ValueError(f'"{name}" is not a file in the lesson’s folder, nor one of {built_in}')
    try:
        if path.stat().st_size > LARGEST:
            raise ValueError(f"it has more than {LARGEST:,} bytes")
        return _read(Choice.likely(Source(name, path.read_bytes())))
    except ValueError as cause:
        raise ValueError(f"{name} cannot be used: {cause}") from None


def _read(likely: Choice) -> dict[str, list[float]]:
    *inputs, y = likely.table.names
    if len(inputs) > MAX_INPUTS:
        raise ValueError(f"it has more than {MAX_INPUTS} inputs")
    choice = Choice(likely.source, likely.sheet, type(likely.roles)(tuple(inputs), y), {})
    if choice.questions:
        raise ValueError("its numbers or dates can be read in two ways; write 1234.5 or 2024-01-31")
    # No one is there to confirm, so a row is never left out.
    for row, why in choice.selection.left_out.items():
        raise ValueError(f"row {row}: {why}")
    rows = choice.selection.rows
    if not 0 < len(rows) <= MOST_ROWS:
        raise ValueError(f"a lesson takes from 1 to {MOST_ROWS:,} rows")
    found = {column.label[:80]: column.values[rows].tolist() for column in choice.columns.values()}
    if len(found) < len(choice.columns):
        raise ValueError("two of its columns have the same name")
    return found
