"""A course page on another site, which frames ours and listens as an LMS does."""

import json
from html import escape

from tests.support.driver import Lab

# What Canvas and H5P's resizer each do on hearing a height.
RESIZERS = {
    None: "null",
    "canvas": 'data.subject === "lti.frameResize" && data.height',
    "h5p": 'data.context === "h5p" && data.action === "resize" && data.scrollHeight',
}
_PAGE = """<!doctype html><html lang="en"><title>Week 3</title><link rel="icon" href="data:,">
<body style="margin: 0"><input aria-label="Search" style="position: fixed; top: -40px" autofocus>
<div style="height: %dpx"></div>%s<div style="height: 2000px"></div>
<script>
const frame = document.querySelector("iframe");
frame.style.display = "block";
window.heard = [];
const waiting = new Map();
addEventListener("message", ({ source, data }) => {
  if (source !== frame.contentWindow) return;
  heard.push(data);
  waiting.get(data.id)?.(data);
  const height = %s;
  if (height) frame.style.height = `${height}px`;
});
window.ask = (call, values) => new Promise((resolve) => {
  const id = waiting.size;
  waiting.set(id, resolve);
  frame.contentWindow.postMessage({ lab: 1, id, call, values }, "*");
});
</script></html>"""


def iframe(url, width=900, height=500, sandbox=None):
    boxed = f' sandbox="{sandbox}"' if sandbox else ""
    size = f'width="{width}" height="{height}"'
    return f'<iframe src="{escape(url)}" title="Lab" {size} style="border: 0"{boxed}></iframe>'


def course_files(frame, resizer=None, above=0):
    return {"index.html": (_PAGE % (above, frame, RESIZERS[resizer])).encode()}


def other_site(url):
    """To a browser, localhost and 127.0.0.1 are different sites."""
    return url.replace("127.0.0.1", "localhost")


class Course:
    def __init__(self, page):
        self.page = page
        self.frame = page.wait_for_selector("iframe").content_frame()
        self.lab = Lab(self.frame)

    def ready(self):
        self.wait_for("ready")
        return self

    def wait_for(self, event, count=1):
        test = f"() => heard.filter((each) => each.event === {json.dumps(event)}).length >= {count}"
        self.page.wait_for_function(test)
        return self.events(event)

    def events(self, event):
        heard = [each for each in self.page.evaluate("heard") if each.get("event") == event]
        return [{k: v for k, v in each.items() if k not in ("lab", "event")} for each in heard]

    def ask(self, call, values=None):
        return self.page.evaluate("([call, values]) => ask(call, values)", [call, values])
