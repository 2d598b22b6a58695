"""Files as students bring them."""

import io
import re
from html import unescape


def workbook(**sheets):
    """The bytes of an xlsx file with these rows on these sheets."""
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def bring(page, folder, content, name="data.csv"):
    """Hands a file to a `tests.support.desk.Page`, as the worker does."""
    path = folder / "attached"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    page.send("file", name=name, size=path.stat().st_size, path=str(path))
    return page


def fields(page, **changed):
    """What the browser would send for the open dialog. None unticks a box."""
    html = page.html("file-dialog")
    sent = dict.fromkeys(re.findall(r'name="([^"]+)"[^>]* checked', html), "on")
    for name, options in re.findall(r'<select name="([^"]+)"[^>]*>(.*?)</select>', html):
        chosen = re.search(r'value="([^"]*)" selected', options) or re.search('"(.*?)"', options)
        sent[name] = unescape(chosen[1])
    sent |= {name.replace("_", "-"): value for name, value in changed.items()}
    return {name: value for name, value in sent.items() if value is not None}
