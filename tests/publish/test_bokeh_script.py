from importlib.resources import files

from bokeh.models import HoverTool

from app.publish.bokeh_script import bokeh_script
from app.ui.documents import models


def test_it_holds_the_models_in_use_and_no_others():
    script = bokeh_script(models())
    assert all(f"class {model.__name__} extends".encode() in script for model in models())
    assert b"class HoverTool extends" not in script
    assert b"class HoverTool extends" in bokeh_script([HoverTool])


def test_it_keeps_bokehs_licence_and_changes_only_the_icons():
    folder = files("bokeh") / "server/static/js"
    paths = (folder / "bokeh.min.js", folder / "bokeh-widgets.min.js")
    theirs = b"".join(path.read_bytes() for path in (*paths, files("panel") / "dist/panel.min.js"))
    script = bokeh_script(models())
    assert b"Copyright (c) Anaconda" in script[:500]
    modules = [
        line.partition(b": ")[2] for line in script.splitlines() if b'": function _(' in line
    ]
    assert len(modules) > 300
    [icons] = (module for module in modules if module.rstrip(b",") not in theirs)
    assert b'default=""' in icons
