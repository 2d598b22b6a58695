"""Drives the lab's logic with no browser. Imports nothing that the worker lacks."""

import json
import re
from html import unescape

import numpy as np

from app.lab.session import Session

SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")


def read_number(text):
    return float(text.replace("−", "-").replace("×10", "e").translate(SUPERSCRIPTS))


def plain_text(html):
    return unescape(re.sub(r"<[^>]+>", "", html))


def decode(text, buffer):
    offset = 0

    def array(value):
        nonlocal offset
        if "$" not in value:
            return value
        size, length = value["$"]
        found = np.frombuffer(buffer, f"f{size}", length, offset)
        offset += -(-size * length // 8) * 8
        return found

    return json.loads(text, object_hook=array)


class Page:
    """What the page would hold after each reply."""

    def __init__(self, fragment="", session=Session, **values):
        self.session, self.shown = session(), {}
        self.send("start", fragment=fragment)
        if values:
            self.set(**values)

    def batch(self, *events):
        """The first reply; slow views are then run to their end, as the page would."""
        first = self.exchange(*events)
        while self.shown["work"]["unfinished"]:
            self.exchange({"type": "continue"})
        return first

    def exchange(self, *events):
        reply = decode(*self.session.handle(json.dumps(events)))
        for name, prop, value in reply["patch"]:
            self.shown.setdefault(name, {})[prop] = value
        return reply

    def send(self, kind, **details):
        return self.batch({"type": kind, **details})

    def set(self, **values):
        values = {k: v.tolist() if isinstance(v, np.ndarray) else v for k, v in values.items()}
        refusals = self.send("set", values=values, ticket=0)["refusals"]
        if refusals:
            raise ValueError(refusals["0"])

    def press(self, slot, text):
        """Sends the event of the button in a slot whose text starts with `text`."""
        buttons = re.findall(r'data-event="([^"]+)"[^>]*>(.*?)</button>', self.html(slot))
        event = next(event for event, html in buttons if plain_text(html).startswith(text))
        return self.batch(json.loads(unescape(event)))

    def html(self, slot):
        return self.shown[slot]["html"]

    def text(self, slot):
        return plain_text(self.html(slot))

    @property
    def state(self):
        return self.session.desk.state

    @property
    def result(self):
        return self.shown["result"]

    def place_of(self, index):
        s = self.state
        u = (s.x[index] - s.x_min) / (s.x_max - s.x_min)
        return {"u": u, "v": (s.y[index] - s.y_min) / (s.y_max - s.y_min)}

    def lines(self, role, figure="plot"):
        """Each line of a role as (u, v), the thickest first."""
        lines = self.shown[figure]["lines"]
        at = [i for i, each in enumerate(lines["role"]) if each == role]
        return [
            (lines["u"][i], lines["v"][i]) for i in sorted(at, key=lambda i: -lines["width"][i])
        ]

    def curve(self, role):
        """The drawn curve as (x, y); NaN where it is out of view."""
        (u, v), s = (part.astype(float) for part in self.lines(role)[0]), self.state
        return s.x_min + u * (s.x_max - s.x_min), s.y_min + v * (s.y_max - s.y_min)
