"""How much memory a browser's tabs hold. It reads Linux's /proc."""

import re
from pathlib import Path

MEASURABLE = Path("/proc/self/smaps_rollup").exists()


def private_bytes(page):
    """What the largest renderer, with its workers, shares with no other process."""
    page.context.new_cdp_session(page).send("HeapProfiler.collectGarbage")
    browser = page.context.browser.new_browser_cdp_session()
    processes = browser.send("SystemInfo.getProcessInfo")["processInfo"]
    rollups = [Path(f"/proc/{p['id']}/smaps_rollup") for p in processes if p["type"] == "renderer"]
    return 1024 * max(int(re.search(r"Private_Dirty: +(\d+)", r.read_text())[1]) for r in rollups)
