"""Runs a parser under caps on its work and memory, which are the same on every machine."""

import faulthandler
import re
import sys
import tracemalloc
from dataclasses import dataclass

_TOOL = 4
_STEPS = sys.monitoring.events.PY_START | sys.monitoring.events.JUMP
# Work inside a regular expression can't be counted. The worst cases are so long that one which
# backtracked would take hours, and this ends the run with a traceback instead.
_HUNG = 300
# Python's own words, which name no cause that a student could mend.
_UNCLEAR = re.compile(
    "could not convert|invalid literal|values to unpack|Exceeds the limit|codec can|null byte"
    "|null character|iterable argument|array element|zero-size|zip\\(\\)|recursion depth"
)
LONGEST_REFUSAL = 1500


class OverTheCapError(BaseException):
    """No `except Exception` in a parser can swallow it."""


@dataclass(frozen=True)
class Refusal:
    cause: str


@dataclass(frozen=True)
class Caps:
    """Function calls and turns of loops, and bytes held at once."""

    steps: int
    memory: int

    def run(self, parse, *arguments):
        """The result, or a Refusal in plain words. Anything else is raised."""
        try:
            return self._watched(parse, arguments)
        except ValueError as error:
            cause = str(error)
            if _UNCLEAR.search(cause) or not 8 < len(cause) < LONGEST_REFUSAL:
                raise AssertionError(f"an unclear refusal: {cause[:300]}") from error
            return Refusal(cause)

    def _watched(self, parse, arguments):
        left = self.steps

        def step(*_):
            nonlocal left
            left -= 1
            if left == 0:
                raise OverTheCapError(f"more than {self.steps:,} steps")

        sys.monitoring.use_tool_id(_TOOL, "caps")
        for event in (sys.monitoring.events.PY_START, sys.monitoring.events.JUMP):
            sys.monitoring.register_callback(_TOOL, event, step)
        faulthandler.dump_traceback_later(_HUNG, exit=True, file=sys.__stderr__)
        tracemalloc.start()
        sys.monitoring.set_events(_TOOL, _STEPS)
        try:
            return parse(*arguments)
        finally:
            sys.monitoring.set_events(_TOOL, 0)
            sys.monitoring.free_tool_id(_TOOL)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            faulthandler.cancel_dump_traceback_later()
            assert left > 0, f"more than {self.steps:,} steps"
            assert peak <= self.memory, f"{peak:,} bytes held"
