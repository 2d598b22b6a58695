"""The worker's `sitecustomize`, which Python runs first."""

import collections
import dataclasses
import gc
import inspect
import marshal
import sys
from importlib import import_module
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any, cast

# Start-up makes no garbage. The worker turns collection on again.
gc.disable()

# Dataclasses and named tuples write their methods as text. The build compiles that ahead of time.
generated: dict[str, bytes] = {}


def load(path: str) -> None:
    with open(path, "rb") as file:  # noqa: PTH123
        generated.update(marshal.load(file))


def _compiled(text: str, mode: str) -> CodeType:
    if text not in generated:
        generated[text] = marshal.dumps(compile(text, "<generated>", mode))
    return cast("CodeType", marshal.loads(generated[text]))


def defer(name: str) -> None:
    """It is imported when first used. To importlib's `LazyLoader`, a second `import` is a use."""
    stand_in = sys.modules[name] = ModuleType(name)

    def find(attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        if sys.modules.get(name) is stand_in:
            del sys.modules[name]
        return getattr(import_module(name), attribute)

    vars(stand_in)["__getattr__"] = find


vars(dataclasses)["exec"] = lambda text, *scopes: exec(_compiled(text, "exec"), *scopes)
vars(collections)["eval"] = lambda text, *scopes: eval(_compiled(text, "eval"), *scopes)
# A dataclass would write its signature out, for a docstring that no one can read here.
vars(dataclasses)["inspect"] = SimpleNamespace(**vars(inspect) | {"signature": lambda *_, **__: ""})
