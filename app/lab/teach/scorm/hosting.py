"""Whether students could reach the site that a thin package frames."""

import ipaddress
import re
from urllib.parse import urlsplit

LONGEST = 1000
_LOCAL_ENDINGS = (".localhost", ".local", ".lan", ".internal", ".home.arpa", ".test")


def _is_local(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        # A browser reads 127.1, too, as an IP address.
        return "." not in host or host.endswith(_LOCAL_ENDINGS) or host.split(".")[-1].isdecimal()


def checked_site(address: str, allow_local: bool = False) -> str:
    """The address of the site's top, ending in "/". Raises ValueError, naming the cause."""
    address = address.strip()
    example = "give the address of the site’s front page, such as https://example.edu/lab/"
    if len(address) > LONGEST or re.search(r"[\s\\\0-\x1f]", address):
        raise ValueError(example)
    try:
        parts = urlsplit(address)
        host, _ = (parts.hostname or "").rstrip("."), parts.port
    except ValueError:
        raise ValueError(example) from None
    if parts.scheme not in ("http", "https") or not host:
        raise ValueError(example)
    if "@" in parts.netloc:
        raise ValueError("the address must not hold a user name or a password")
    if _is_local(host) and not allow_local:
        raise ValueError(
            f"students cannot reach {host}, which is this computer or its own network; "
            "publish the site and give that address, or make a self-contained package"
        )
    if parts.scheme == "http" and not allow_local:
        raise ValueError("a course on https cannot frame a site on http; give its https address")
    folder = parts.path.removesuffix("index.html").rstrip("/")
    return f"{parts.scheme}://{parts.netloc}{folder}/"
