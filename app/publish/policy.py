"""Each page's Content-Security-Policy: the site's own origin, and no `eval`."""

import re

from app.publish.offline import integrity

_OPENING = b'<meta charset="utf-8">\n'
_INLINE = re.compile(rb"<script>(.*?)</script>", re.DOTALL)
_POLICY = {
    "default-src": "'none'",
    # Large scripts arrive zipped, and run from a blob.
    "script-src": "'self' blob: 'wasm-unsafe-eval' {hashes}",
    # Only a worker from one of these is bound by the policy of its page.
    "worker-src": "'self' blob: data:",
    # Bokeh writes its styles into each shadow root.
    "style-src": "'unsafe-inline'",
    "img-src": "'self' data:",
    "font-src": "'self'",
    "connect-src": "'self'",
    "frame-src": "'self'",
    "base-uri": "'none'",
    "form-action": "'none'",
}


def guarded(page: bytes) -> bytes:
    hashes = " ".join(f"'{integrity(script)}'" for script in _INLINE.findall(page))
    policy = "; ".join(map(" ".join, _POLICY.items())).format(hashes=hashes)
    meta = f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
    return page.replace(_OPENING, _OPENING + meta.encode(), 1)
