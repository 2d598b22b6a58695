"""One script with the modules of Bokeh and Panel that our models need.

Their own bundles hold every model there is, and set up each one before the page can draw.
"""

import json
import re
from collections.abc import Iterable
from importlib.resources import files

# A bundle is a loader, then a table with one module to a line, then the modules' names.
_MODULE = re.compile(r'^(?:"?(\w+)"?: )?(function _\((\w+),)', re.MULTILINE)
_NAMES = re.compile(r'^[\]}], "?\w+"?, (\{.*\}), \{\}\);\}\);', re.MULTILINE)


def _read(bundle: str) -> tuple[dict[str, str], dict[str, str]]:
    """The source of each module by its key, and the key of each by its name."""
    starts = list(_MODULE.finditer(bundle))
    [names] = _NAMES.finditer(bundle)
    ends = [each.start() for each in (*starts[1:], names)]
    sources = {
        start[1] or str(at): bundle[start.start(2) : end].rstrip(",\n")
        for at, (start, end) in enumerate(zip(starts, ends, strict=True))
    }
    return sources, {name: str(key) for name, key in json.loads(names[1]).items()}


def _required(source: str, keys: dict[str, str]) -> list[str]:
    require = source[len("function _(") : source.index(",")]
    names = re.findall(rf'(?<![\w.]){require}\("?(?:@bokehjs/)?([\w/.-]+)"?\)', source)
    return [keys.get(name) or keys.get(f"{name}/index") or name for name in names]


def _defining(model: type, sources: dict[str, str], keys: dict[str, str]) -> str:
    found = [key for key, source in sources.items() if f"class {model.__name__} extends" in source]
    # A few names are used twice, as for the glyph Text and the element Text.
    folder = f"models/{model.__module__.split('.')[2]}/"
    [key] = {key for name, key in keys.items() if name.startswith(folder)} & {*found} or found
    return key


def bokeh_script(models: Iterable[type]) -> bytes:
    folder = files("bokeh") / "server/static/js"
    paths = folder / "bokeh.min.js", folder / "bokeh-widgets.min.js"
    core, widgets, panel = (
        path.read_text(encoding="utf-8") for path in (*paths, files("panel") / "dist/panel.min.js")
    )
    parts = [_read(bundle) for bundle in (core, widgets, panel)]
    of_bokeh, of_panel = parts[0][0] | parts[1][0], parts[2][0]
    sources = of_bokeh | of_panel
    # Panel has names that Bokeh has too, but calls its own modules by key.
    keys = parts[1][1] | parts[0][1]
    defining = sorted(
        _defining(model, of_panel if model.__module__.startswith("panel.") else of_bokeh, keys)
        for model in models
    )
    # No icon is shown, and every plot and widget would take its own copy of them all.
    sources[keys["styles/icons.css"]] = (
        'function _(_,module,exports,mark){mark(),exports.default=""}'
    )
    kept = [keys["index"], *defining]
    for key in kept:
        required = dict.fromkeys(_required(sources[key], keys))
        kept += [each for each in required if each in sources and each not in kept]
    table = ",\n".join(f'"{key}": {sources[key]}' for key in sorted(kept))
    names = json.dumps({name: key for name, key in keys.items() if key in kept})
    loader = core[: core.index("([\nfunction _(")]
    return (
        f"{loader}({{\n{table}\n}}, {keys['index']}, {names}, {{}});}});\n"
        f"for (const key of {json.dumps(defining)})\n"
        '  Bokeh.require("base").register_models(Bokeh.require(key));\n'
    ).encode()
