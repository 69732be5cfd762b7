"""What the compiled forms of the optimizer updates share, on a GPU and on the CPU."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mxparams.ops import registry
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.optim import layerwise
from mxparams.ops.optim.scala import ScalaAdam, ScalaNesterov, ScalaRmsprop
from mxparams.ops.optim.several import Several
from mxparams.ops.optim.torch_rmsprop import TorchRmsprop
from mxparams.ops.optim.update import Update


@dataclass(frozen=True)
class Rule:
    """A method of an update, as a value that is equal for equal options, so that it is traced once."""

    method: Callable[..., None]
    declaration: type
    options: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, op: Update, method: Any) -> "Rule":
        """The rule for a bound method of an operator."""
        return cls(method.__func__, type(op), tuple(op.settings().items()))

    def __call__(self, xp: Backend, *arrays: Array) -> None:
        self.method(self.declaration(**dict(self.options)), xp, *arrays)


def register_forms(
    device_kind: str, single: type[Update], several: type[Several], suits: registry.Suits
) -> None:
    """Give every update that treats each element alone a kernel, by putting one of two classes before it."""

    def register(plain: Any, base: type, **members: Any) -> Any:
        members.update(__module__=single.__module__, name=plain.name, aux=plain.aux)
        return registry.kernel(device_kind, suits)(
            type(plain.__name__, (plain,) if issubclass(plain, base) else (base, plain), members)
        )

    declarations: list[Any] = [*registry.declarations(), TorchRmsprop, ScalaAdam, ScalaNesterov, ScalaRmsprop]
    singles = {plain: register(plain, single) for plain in declarations if _is_elementwise(plain)}
    for plain in declarations:
        if issubclass(plain, Several) and plain.single in singles:
            register(plain, several, single=singles[plain.single])


def _is_elementwise(plain: type) -> bool:
    """LAMB and the updates with their own `parts` look at norms or at whole rows."""
    if not issubclass(plain, Update) or plain.__module__ == layerwise.__name__:
        return False
    return plain.parts is Update.parts and hasattr(plain, "rule")
