"""After one visit: no network, a repeat visit, and a new deployment."""

import re

from app.publish.offline import offline_files
from app.publish.zipping import digest
from tests.support.lessons import Reader

KEPT = "navigator.serviceWorker.ready.then(() => true)"
ADDED = ("files.json", "version.txt", "keeper.js")


def _next_release(site):
    """The site as if every asset had changed, with a mark on each page."""
    hashes = {found[0] for path in site if (found := re.findall(r"assets/.*-(\w{12})\b", path))}
    pattern = re.compile("|".join(hashes).encode())

    def renamed(text):
        return pattern.sub(lambda old: digest(old[0]).encode(), text)

    files = {
        renamed(path.encode()).decode(): renamed(data).replace(b"<title>", b"<title>New ", 1)
        if path.endswith(".html")
        else data
        for path, data in site.items()
        if path not in ADDED
    }
    return files | offline_files(files)


def test_after_one_visit_all_of_it_works_offline_and_a_release_is_never_mixed(visit, host, site):
    lab = visit(host.url, errors_expected=True, service_workers="allow").ready()
    page = lab.page
    page.evaluate(KEPT)

    # With nothing in the browser's own cache, only what was kept can answer.
    browser = page.context.new_cdp_session(page)
    browser.send("Network.clearBrowserCache")
    host.served.clear()
    page.reload()
    lab.ready()
    assert {name for name, _ in host.served} <= set(ADDED)
    assert sum(size for _, size in host.served) < 20_000

    host.faults[""] = "unplugged"
    page.goto(f"{host.url}lessons/")
    page.get_by_role("link", name="Start the first lesson").click()
    Reader(page).ready().follow("Next")
    page.goto(f"{host.url}quiz/?projector=1")
    lab.ready().press("Start ten questions")
    page.get_by_text("Question 1 of 10").wait_for()
    page.goto(host.url)
    lab.ready()

    host.faults.clear()
    host.files = release = _next_release(site)
    newer = page.context.new_page()
    asked = []
    newer.on("request", lambda request: asked.append(request.url.removeprefix(host.url)))
    newer.goto(host.url)
    Reader(newer).ready()
    assert newer.title().startswith("New ")
    assets = {path for path in asked if path.startswith("assets/")}
    assert assets
    assert assets <= release.keys() - site.keys()

    # The older tab still gets its own files, which the host no longer has.
    table = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2\n2,5\n3,4\n"}
    page.locator('[data-file="chooser"]').set_input_files(table)
    page.wait_for_function("() => lab.getState().x.length === 3")

    newer.evaluate("""async () => {
        const registration = await (await navigator.serviceWorker.ready).update();
        while (!registration.waiting) await new Promise(requestAnimationFrame);
    }""")
    host.faults[""] = "unplugged"
    last = page.context.new_page()
    page.close()
    newer.close()
    last.goto(host.url)
    assert len(Reader(last).ready().state["x"]) == 12
    assert last.title().startswith("New ")

    # A site that is taken down leaves its address to whatever comes next.
    host.faults.clear()
    host.files = {"index.html": b"<title>Another site</title>"}
    last.goto(host.url)
    assert last.title() == "Another site"
