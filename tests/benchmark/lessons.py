"""From step to step, and from lesson to lesson."""

from app.publish.lessons.course import course
from tests.benchmark.measuring import SPREAD, spread, table
from tests.benchmark.watching import watched

TARGET = 100
# The pause stands for reading, in which the next lesson's text is fetched.
_NEXT = """async () => {
    await new Promise(resolve => setTimeout(resolve, 60));
    const [began, painted] = [performance.now(), clocks.nextPaint()];
    document.querySelector(".step.current .onward .next").click();
    return await painted - began;
}"""


def section(browser, site):
    lessons, steps, openings, in_worker = course(), {}, {}, {}
    with watched(browser, site, f"lessons/{lessons[0].slug}/") as reader:
        reader.linger()
        for lesson, following in zip(lessons, [*lessons[1:], None], strict=True):
            places = [(steps, f"{lesson.slug}#{each.step.id}") for each in lesson.sections[1:]]
            places.append((steps, f"{lesson.slug}, its questions"))
            places += [(openings, following.slug)] if following else []
            for times, name in places:
                reader.set()
                reader.spent()
                times[name] = reader.page.evaluate(_NEXT)
                in_worker[f"`{name}`"] = reader.spent()[0]
    rows = [spread("Next step", steps, TARGET), spread("Next lesson", openings, 300)]
    rows = [[*row, f"{in_worker[row[-1]]:.0f} ms"] for row in rows]
    return f"""## Lessons

One walk through the whole course, after a first look of 3.5 s, from the click until the new picture
is painted. The text changes at once.

{table([*SPREAD, "Its worker"], rows)}"""
