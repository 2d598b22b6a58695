"""The lab and the quiz in a frame, with no browser."""

import json
from pathlib import Path

from app.lab.quiz.page import Session as QuizSession
from app.lab.session import Session
from tests.support.desk import Page
from tests.support.quiz import Tab


def arrival(query, address):
    return {"query": query, "framed": True, "address": address}


class Framed(Page):
    def __init__(self, query="", fragment="", **situation):
        self.session, self.shown, self.query = Session(), {}, query
        self.send("start", fragment=fragment, visit=arrival(query, fragment), **situation)

    @property
    def address(self):
        return self.shown["link"]["fragment"]

    @property
    def message(self):
        return "" if self.shown["banner"]["hidden"] else self.shown["message"]["text"]

    @property
    def absent(self):
        return set(self.shown["limits"]["absent"].split())

    @property
    def shares(self):
        return self.shown["host"]["shares"]

    def reloaded(self, **situation):
        return Framed(self.query, self.address, **situation)

    def restored(self):
        """As lab.js carries on with a new worker."""
        host, self.session = self.shown["host"], Session()
        visit = arrival(self.query, self.address) | {"lost": host}
        values = json.loads(json.dumps(self.shown["state"], default=lambda each: each.tolist()))
        self.send("restore", values=values | {"visit": visit})
        return self

    def host_sets(self, **values):
        """The refusal, if any."""
        return self.send("set", values=values, by="message", ticket=0)["refusals"].get("0")

    def open_file(self, folder, text):
        path = Path(folder, "marks.csv")
        path.write_text(text)
        self.send("file", name=path.name, size=len(text), path=str(path))

    def drag(self, index, u=0.5, v=0.9):
        grab = {"type": "grab", **self.place_of(index)}
        self.batch(grab, {"type": "move", "u": u, "v": v}, {"type": "release"})


class FramedQuiz(Tab):
    def __init__(self, fragment="", storage=None, query=""):
        self.session, self.shown, self.storage = QuizSession(), {}, storage
        self.send("start", fragment=fragment, stored=storage, visit=arrival(query, fragment))

    @property
    def fragment(self):
        return self.sitting.fragment

    @property
    def host(self):
        return self.shown["host"]
