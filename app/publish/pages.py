"""The HTML pages, each with its first frame already drawn."""

import base64
from collections.abc import Sequence
from typing import Any

from jinja2 import Environment, FileSystemLoader, select_autoescape
from markupsafe import Markup
from rcssmin import cssmin

from app.lab import link, svg
from app.lab.companion import PANELS
from app.lab.desk import Desk
from app.lab.examples import EXAMPLES, opening_state
from app.lab.present import Presentation, present
from app.lab.scene import Scene
from app.lab.settings.data import TOOLS
from app.lab.state import CONTROLS
from app.lab.wire import Wire
from app.publish.assets import WEB, Assets
from app.publish.fonts import FONTS

_TEMPLATES = Environment(
    loader=FileSystemLoader([WEB / "templates", WEB]),
    autoescape=select_autoescape(["html"]),
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def _css(sheets: Sequence[str], assets: Assets, root: str) -> Markup:
    fonts = [{**vars(font), "url": root + assets.paths[f"{font.name}.woff2"]} for font in FONTS]
    margins = f"{svg.TOP}px {svg.RIGHT}px {svg.BOTTOM}px {svg.LEFT}px"
    rendered = (_TEMPLATES.get_template(f"css/{name}.css") for name in sheets)
    return Markup(cssmin("".join(sheet.render(fonts=fonts, margins=margins) for sheet in rendered)))


def plain_page(
    template: str, assets: Assets, root: str, sheets: Sequence[str], **context: Any
) -> bytes:
    css = _css(["theme", "page", *sheets, "embed"], assets, root)
    return _TEMPLATES.get_template(template).render(root=root, css=css, **context).encode()


def page(
    template: str,
    assets: Assets,
    shown: Presentation,
    *,
    root: str,
    script: str,
    sheets: Sequence[str],
    config: dict[str, Any],
    **context: Any,
) -> bytes:
    """`root` leads from the page to the top of the site; `shown` is its first frame."""
    frame = shown.frame()
    # HTML is in the page already, and need not come twice.
    text, arrays = Wire().patch({name: part for name, part in frame.items() if "html" not in part})
    return plain_page(
        template,
        assets,
        root,
        sheets,
        config=assets.config(root) | config,
        boot=Markup((WEB / "js/boot.js").read_text(encoding="utf-8")),
        widget_css=_css(["widget"], assets, root),
        entry=root + assets.paths[script],
        first_frame={"text": text, "bytes": base64.b64encode(arrays).decode()},
        frame=frame,
        controls=CONTROLS,
        **context,
    )


def lab_page(assets: Assets) -> bytes:
    state = opening_state()
    shown = present(Desk(state), Scene(state))
    return page(
        "lab.html",
        assets,
        shown,
        root="",
        script="lab.js",
        sheets=["lab", "views", "data", "generator", "quiz"],
        config={"opening": link.write(state), "tools": list(TOOLS.labels)},
        examples=EXAMPLES,
        panels=PANELS,
        picture=Markup(svg.drawing_area(shown.pictures["plot"])),
    )
