"""From step to step, and from lesson to lesson."""

import gzip
from statistics import median

from app.publish.lessons.course import course
from tests.benchmark.measuring import table
from tests.support.driver import DESKTOP
from tests.support.host import Host
from tests.support.lessons import Reader

_NEXT = """() => new Promise(resolve => {
    const began = performance.now();
    addEventListener("lab:update", () => resolve(performance.now() - began), {once: true});
    document.querySelector(".step.current .onward .next").click();
})"""


def section(browser, site):
    lessons, times = course(), {"To the next step": {}, "To the next lesson": {}}
    with Host(site, compress=True) as host, browser.new_context(**DESKTOP) as context:
        reader = Reader(context.new_page())
        reader.page.goto(f"{host.url}lessons/{lessons[0].slug}/")
        reader.ready()
        for lesson, following in zip(lessons, [*lessons[1:], None], strict=True):
            for number in range(2, len(lesson.sections) + 2 + bool(following)):
                reader.set()
                reader.page.wait_for_timeout(150)
                within = number < len(lesson.sections) + 2
                kind = "To the next step" if within else "To the next lesson"
                name = f"`{lesson.slug}`, step {number}" if within else f"`{following.slug}`"
                times[kind][name] = reader.page.evaluate(_NEXT)
    rows = []
    for (kind, found), limit in zip(times.items(), (100, 300), strict=True):
        worst = max(found, key=found.get)
        quick = f"{sum(time <= limit for time in found.values())} of {len(found)} within {limit} ms"
        rows.append(
            [kind, f"{median(found.values()):.0f} ms", f"{found[worst]:.0f} ms ({worst})", quick]
        )
    largest = max(len(gzip.compress(site[f"lessons/{each.slug}/index.html"])) for each in lessons)
    return f"""## Lessons

One walk through the whole course, timed from the click until the new picture is drawn. The text
changes at once. A lesson's text needs only its own HTML, which is
at most {largest / 1000:.0f} kB with gzip.

{table(["Going", "Median", "Worst", "Count"], rows)}"""
