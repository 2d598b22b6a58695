"""What the instructor has chosen, and the addresses that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Any

from app.lab.options import Options
from app.lab.quiz import rounds
from app.lab.quiz.rounds import Round
from app.lab.quiz.topics import TOPICS

KINDS = {"lab": "The lab", "lesson": "A lesson", "quiz": "A quiz"}


@dataclass(frozen=True)
class Choice:
    # The address of the top of the site.
    site: str = ""
    # By slug: the title, the part of the course, and the title of each step by its id.
    lessons: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    kind: str = "lab"
    # The lab's fragment; empty for its opening example.
    lab: str = ""
    lesson: str = ""
    # Empty for the whole lesson.
    step: str = ""
    topics: frozenset[str] = frozenset()
    seed: int = 1
    # The questions of a round that came by link, which topics and seed need not give.
    questions: tuple[str, ...] = ()
    # Whether students may go on from the round to the rest of the quiz.
    roam: bool = False
    options: Options = field(default_factory=Options)
    # The instructor's own title, if any.
    name: str = ""
    height: int = 600

    @cached_property
    def round(self) -> Round:
        if self.questions:
            return Round(self.seed, self.questions)
        return rounds.choose(rounds.pool(self.topics), self.seed, {})

    @property
    def title(self) -> str:
        return self.name or self.usual_title

    @property
    def usual_title(self) -> str:
        if self.kind == "lesson":
            lesson = self.lessons[self.lesson]
            return str(lesson["title"] + (f": {lesson['steps'][self.step]}" if self.step else ""))
        if self.kind == "lab":
            return "Likelihood Lab"
        if self.questions or len(self.topics) > 2:
            return "Quiz on linear regression"
        named = [topic.title for slug, topic in TOPICS.items() if slug in self.topics]
        return f"Quiz: {'; '.join(named) or 'MLE or MAP?'}"

    @property
    def path(self) -> str:
        return {"lab": "", "lesson": f"lessons/{self.lesson}/", "quiz": "quiz/"}[self.kind]

    @property
    def fragment(self) -> str:
        if self.kind == "quiz":
            return self.round.link()
        return self.lab if self.kind == "lab" else self.step

    def query(self, **shown: Any) -> str:
        """`shown` are options such as `embed`, which say how the page is shown."""
        only = bool(self.step) if self.kind == "lesson" else not self.roam
        options = self.options
        if self.kind != "lab":
            options = Options(theme=options.theme, only=only)
        return options._replace(**shown).query()

    def address(self, **shown: Any) -> str:
        query, fragment = self.query(**shown), self.fragment
        return self.site + self.path + f"?{query}" * bool(query) + f"#{fragment}" * bool(fragment)

    def iframe(self) -> str:
        """With no attribute or style that Canvas's sanitiser would drop."""
        return (
            f'<iframe src="{escape(self.address(embed=True))}" title="{escape(self.title)}" '
            f'width="100%" height="{self.height}" style="border: 0;" allow="clipboard-write">'
            "</iframe>"
        )
