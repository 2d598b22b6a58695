"""The worker's `sitecustomize`, which Python runs first."""

import collections
import dataclasses
import gc
import marshal
from types import CodeType

# Start-up makes no garbage. The worker turns collection on again.
gc.disable()

# Dataclasses and named tuples write their methods as text. The build compiles that ahead of time.
generated: dict[str, CodeType] = {}


def load(path: str) -> None:
    with open(path, "rb") as file:  # noqa: PTH123
        generated.update(marshal.load(file))


def _compiled(text: str, mode: str) -> CodeType:
    if text not in generated:
        generated[text] = compile(text, "<generated>", mode)
    return generated[text]


vars(dataclasses)["exec"] = lambda text, *scopes: exec(_compiled(text, "exec"), *scopes)
vars(collections)["eval"] = lambda text, *scopes: eval(_compiled(text, "eval"), *scopes)
