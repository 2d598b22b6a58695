"""The two files that are written for each package: its manifest and the page that it opens."""

import json
from collections.abc import Iterable, Mapping
from html import escape

LAUNCH = "launch.html"
_STYLE = """
:root { color-scheme: light dark; --page: #f5f3ee; --paper: #fff; --edge: #e0dcd2;
  --ink: #1e2530; --muted: #5c6572; --alert: #7a6500; }
@media (prefers-color-scheme: dark) { :root { --page: #12161c; --paper: #1b2129; --edge: #333d4a;
  --ink: #e9edf2; --muted: #a3aebc; --alert: #e5d45a; } }
html, body { height: 100%; margin: 0; }
body, main { display: flex; flex-direction: column; }
body { font: 13px/1.4 system-ui, sans-serif; color: var(--ink); background: var(--page); }
main, iframe { flex: 1; width: 100%; min-height: 0; border: 0; }
header { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 16px;
  padding: 5px 14px; background: var(--paper); border-bottom: 1px solid var(--edge); }
h1, p { margin: 0; font-size: inherit; overflow-wrap: anywhere; }
#summary { min-height: 1.4em; color: var(--muted); font-variant-numeric: tabular-nums; }
[role=alert]:not([hidden]) { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 14px;
  margin: 8px 12px 0; padding: 6px 12px; background: var(--paper); border: 1px solid var(--alert);
  border-left-width: 4px; border-radius: 10px; }
button { font: inherit; min-height: 30px; padding: 4px 11px; border: 0; border-radius: 8px;
  color: var(--paper); background: var(--ink); cursor: pointer; }
"""


def launch_page(title: str, script: str, settings: Mapping[str, object]) -> bytes:
    # Nothing inside may close the script element.
    as_json = json.dumps(settings).replace("<", "\\u003c")
    alert = 'role="alert" hidden><p></p><button type="button"></button></div>'
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>{escape(title)}</title>
<link rel="icon" href="data:,">
<style>{_STYLE}</style>
</head>
<body>
<header><h1>{escape(title)}</h1><p id="summary" role="status"></p></header>
<main>
<noscript>Likelihood Lab needs JavaScript, to run Python in your browser.</noscript>
<div id="recording" {alert}
<div id="notice" {alert}
</main>
<script type="application/json" id="package">{as_json}</script>
<script src="{script}"></script>
</body>
</html>
""".encode()


def manifest(identifier: str, title: str, paths: Iterable[str]) -> bytes:
    """It gives no mastery score: by one, Moodle would fail whoever leaves halfway."""
    files = "".join(f'\n      <file href="{escape(path)}"/>' for path in paths)
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{identifier}" version="1"
    xmlns="http://www.imsproject.org/xsd/imscp_rootv1p1p2"
    xmlns:adlcp="http://www.adlnet.org/xsd/adlcp_rootv1p2">
  <metadata>
    <schema>ADL SCORM</schema>
    <schemaversion>1.2</schemaversion>
  </metadata>
  <organizations default="{identifier}-course">
    <organization identifier="{identifier}-course">
      <title>{escape(title)}</title>
      <item identifier="{identifier}-item" identifierref="{identifier}-page" isvisible="true">
        <title>{escape(title)}</title>
      </item>
    </organization>
  </organizations>
  <resources>
    <resource identifier="{identifier}-page" type="webcontent" adlcp:scormtype="sco"
        href="{LAUNCH}">{files}
    </resource>
  </resources>
</manifest>
""".encode()
