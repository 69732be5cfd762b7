"""The steps that a module defines, from which `BaseModule` builds its loops."""

from typing import Any

from mxparams.frontend.wrapper import Unwrapping
from mxparams.initializer import Uniform
from mxparams.module.checkpoint import Params
from mxparams.ops.errors import Unsupported

DEFAULT_INITIALIZER = Uniform(0.01)
DEFAULT_OPTIMIZER_PARAMS = (("learning_rate", 0.01),)


class ModuleInterface(
    Unwrapping, methods="forward backward predict init_params set_params set_states update_metric"
):
    """What a subclass of `BaseModule` defines, as far as it needs. A step that it leaves out raises."""

    def _lacks(self, member: str) -> Unsupported:
        return Unsupported(f"{type(self).__name__} does not define {member}")

    @property
    def data_names(self) -> list[str]:
        """The names of the inputs."""
        raise self._lacks("data_names")

    @property
    def output_names(self) -> list[str]:
        """The names of the outputs."""
        raise self._lacks("output_names")

    @property
    def data_shapes(self) -> Any:
        """(name, shape) of each input."""
        raise self._lacks("data_shapes")

    @property
    def label_shapes(self) -> Any:
        """(name, shape) of each label, or None."""
        raise self._lacks("label_shapes")

    @property
    def output_shapes(self) -> Any:
        """(name, shape) of each output."""
        raise self._lacks("output_shapes")

    def bind(
        self,
        data_shapes: Any,
        label_shapes: Any = None,
        for_training: bool = True,
        inputs_need_grad: bool = False,
        force_rebind: bool = False,
        shared_module: Any = None,
        grad_req: Any = "write",
    ) -> None:
        """Allocate arrays for these shapes. With `shared_module`, use that module's parameters."""
        raise self._lacks("bind")

    def init_params(
        self,
        initializer: Any = DEFAULT_INITIALIZER,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        """Fill the parameters from the dicts, or by `initializer`: with `allow_missing`, those they lack."""
        raise self._lacks("init_params")

    def init_optimizer(
        self,
        kvstore: Any = "local",
        optimizer: Any = "sgd",
        optimizer_params: Any = DEFAULT_OPTIMIZER_PARAMS,
        force_init: bool = False,
    ) -> None:
        """Choose the optimizer. One given by name divides gradients by the batch size."""
        raise self._lacks("init_optimizer")

    def get_params(self) -> tuple[Params, Params]:
        """`arg_params` and `aux_params`, on the CPU."""
        raise self._lacks("get_params")

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        """Compute the outputs. `is_train` defaults to `for_training`."""
        raise self._lacks("forward")

    def backward(self, out_grads: Any = None) -> None:
        """Compute the gradients. Outputs that are not losses need `out_grads`."""
        raise self._lacks("backward")

    def update(self) -> None:
        """Take one step of the optimizer."""
        raise self._lacks("update")

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        """The last outputs: each an array or, unmerged, a list with one for each device."""
        raise self._lacks("get_outputs")

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        """The inputs' last gradients, arranged like `get_outputs`."""
        raise self._lacks("get_input_grads")

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        """Show a metric the last outputs. `pre_sliced` labels come as a list for each device."""
        raise self._lacks("update_metric")

    def install_monitor(self, mon: Any) -> None:
        """Let a `Monitor` watch the computation."""
        raise self._lacks("install_monitor")
