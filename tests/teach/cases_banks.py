"""Both exports as text, for running inside the packed runtime as well."""

import base64
import io
import re
import zipfile

from app.lab.quiz.bank import bank
from app.lab.teach import banks

SOME = ("which-curve", "find-lambda", "change-degree", "normal-equations", "what-is-maximised")


def _figure(svg):
    """Its words. A coordinate on the edge of rounding may differ by a tenth of a pixel."""
    return " ".join(re.findall(r">([^<]+)<", svg.decode()))


def answers(reference, full):
    families = list(bank()) if full else SOME
    moodle = banks.export("moodle", families, 2, 7)[1].decode()
    found = {
        "moodle": re.sub('(?<="base64">)[^<]*', lambda m: _figure(base64.b64decode(m[0])), moodle)
    }
    with zipfile.ZipFile(io.BytesIO(banks.export("qti", families, 2, 7)[1])) as archive:
        for name in archive.namelist():
            content = archive.read(name)
            found[name] = _figure(content) if name.endswith(".svg") else content.decode()
    return found
