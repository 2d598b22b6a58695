"""The worker's `sitecustomize`, which Python runs first."""

import collections
import dataclasses
import gc
import marshal
import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from types import CodeType
from typing import Any, cast

# Start-up makes no garbage. The worker turns collection on again.
gc.disable()

# Dataclasses and named tuples write their methods as text. The build compiles that ahead of time.
generated: dict[str, bytes] = {}
# Libraries import these at once, for functions that the lab seldom or never calls.
DEFERRED = ("_colorize", "ctypes", "ipaddress", "pickle", "platform", "sysconfig", "threading")


def load(path: str) -> None:
    with open(path, "rb") as file:  # noqa: PTH123
        generated.update(marshal.load(file))


def _compiled(text: str, mode: str) -> CodeType:
    if text not in generated:
        generated[text] = marshal.dumps(compile(text, "<generated>", mode))
    return cast("CodeType", marshal.loads(generated[text]))


def _defer(name: str) -> None:
    """It runs when first used. With importlib's `LazyLoader`, a second `import` would be a use."""
    spec = cast("ModuleSpec", find_spec(name))
    module = sys.modules[name] = module_from_spec(spec)

    def run(attribute: str) -> Any:
        del module.__getattr__
        cast("Any", spec.loader).exec_module(module)
        return getattr(module, attribute)

    vars(module)["__getattr__"] = run


vars(dataclasses)["exec"] = lambda text, *scopes: exec(_compiled(text, "exec"), *scopes)
vars(collections)["eval"] = lambda text, *scopes: eval(_compiled(text, "eval"), *scopes)
for name in DEFERRED:
    _defer(name)
