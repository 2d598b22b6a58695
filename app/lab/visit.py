"""One stay in a page that an instructor has set up, or that another page frames.

Its address is the page's own fragment, then `&setup=` and the fragment that it was first opened
with, so that a reload or a new tab still knows the way back.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from app.lab import options
from app.lab.options import Options
from app.lab.state import State

_SET_UP, _PRIVATE = "&setup=", "&private"

# An answer's key, `round/place`, which stays in the page, and what the host is told of it.
type Answer = tuple[str, Mapping[str, Any]]


def split(address: str) -> tuple[str, str, bool]:
    """The present fragment, that of the set-up, and whether the first is the student's own data."""
    now, found, set_up = address.partition(_SET_UP)
    return now.removesuffix(_PRIVATE), set_up if found else now, now.endswith(_PRIVATE)


class Visit(NamedTuple):
    options: Options = Options()
    # What is wrong with the query, until it is dismissed.
    faults: Sequence[str] = ()
    # False for the site as it ordinarily is, where nothing below applies.
    guided: bool = False
    set_up: str = ""
    # The lab's set-up, and whether even that is of the student's own data.
    home: State = State()
    private_home: bool = True
    # Whether the state may owe anything to such data, and whether any earlier state did.
    private: bool = True
    private_past: bool = True
    # Those given since the page was loaded, and no others.
    answers: tuple[Answer, ...] = ()

    def arriving(
        self,
        unused: Collection[str],
        query: str = "",
        framed: bool = False,
        address: str = "",
        lost: Mapping[str, Any] | None = None,
    ) -> "Visit":
        """`lost` is the last part "host" that a lost worker sent."""
        chosen, faults = options.read(query, unused)
        guided = framed or chosen._replace(theme="system") != Options() or _SET_UP in address
        _, set_up, private = split(address)
        visit = Visit(chosen, faults, guided, set_up, private=private, answers=self.answers)
        if lost is None:
            return visit._replace(private_past=self.guided and self.private_past)
        return visit._replace(
            private=private or not lost["shares"],
            private_past=lost["privatePast"],
            answers=tuple(lost["answers"]),
        )

    def address(self, fragment: str, private: bool = False) -> str:
        if not self.guided or fragment == self.set_up:
            return fragment
        return fragment + _PRIVATE * private + _SET_UP + self.set_up

    def answered(self, key: str, **told: Any) -> "Visit":
        return self._replace(answers=(*self.answers, (key, told)))

    def _score(self) -> dict[str, Any] | None:
        """Of the round that was last answered in."""
        if not self.answers:
            return None
        key, last = self.answers[-1]
        round = key.partition("/")[0] + "/"
        # After progress is erased, a question can be answered again.
        given = [told for each, told in dict(self.answers).items() if each.startswith(round)]
        return {
            "right": sum(told["right"] for told in given),
            "answered": len(given),
            "total": last["total"],
            "finished": len(given) == last["total"],
        }

    def parts(self, shares: bool, moved: bool) -> dict[str, dict[str, Any]]:
        """`shares`: whether the host may know what is on screen. `moved`: from the set-up."""
        return {
            "host": {
                "shares": shares,
                "privatePast": self.private_past,
                "answers": self.answers,
                "score": self._score(),
            },
            "set-up": {"moved": self.guided and moved},
        }

    def banner(self, message: str) -> dict[str, dict[str, Any]]:
        if not self.faults:
            return {}
        told = f"Part of this page’s address was ignored: {'; '.join(self.faults)}. {message}"
        return {"banner": {"hidden": False}, "message": {"text": told.strip()}}
