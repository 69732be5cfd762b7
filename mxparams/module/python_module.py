"""Modules written in plain Python, as links in a SequentialModule."""

import functools
import logging
from collections.abc import Callable, Sequence
from typing import Any

from mxparams import ndarray as nd
from mxparams.io.naming import in_order
from mxparams.module.base_module import BaseModule
from mxparams.module.checkpoint import Params
from mxparams.module.checks import needs
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType, Unsupported, require


class PythonModule(BaseModule):
    """A module without parameters. A subclass defines `_compute_output_shapes` and the computing steps."""

    _last_labels: tuple[Any, Any] = (None, None)  # as they came, and in the order of the names

    def __init__(
        self,
        data_names: Sequence[str],
        label_names: Sequence[str] | None,
        output_names: Sequence[str],
        logger: Any = logging,
    ) -> None:
        super().__init__(logger)
        self._data_names, self._label_names = list(data_names), list(label_names or ())
        self._output_names = output_names
        self._data_shapes: Any = None
        self._label_shapes: Any = None
        self._output_shapes: Any = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        """Have a subclass's `forward` get the arrays in the order of the module's names."""
        super().__init_subclass__(**kwargs)
        if not (own_forward := vars(cls).get("forward")):
            return

        @functools.wraps(own_forward)
        def forward(self: Any, data_batch: Any, *args: Any, **options: Any) -> Any:
            batch = in_order(data_batch, self._data_names, self._label_names or ())
            self._last_labels = getattr(data_batch, "label", None), getattr(batch, "label", None)
            return own_forward(self, batch, *args, **options)

        cls.forward = forward  # type: ignore[method-assign]

    data_names = property(lambda self: self._data_names)
    output_names = property(lambda self: self._output_names)
    data_shapes = property(lambda self: self._data_shapes)
    label_shapes = property(lambda self: self._label_shapes)
    output_shapes = property(lambda self: self._output_shapes)

    def _compute_output_shapes(self) -> list[tuple[str, Any]]:
        """(name, shape) of each output, given `_data_shapes` and `_label_shapes`."""
        raise self._lacks("_compute_output_shapes")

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
        if grad_req != "write":
            raise Unsupported(f"a PythonModule supports only grad_req='write', not {grad_req!r}")
        for kind, names, shapes in (
            ("data", self._data_names, data_shapes),
            ("label", self._label_names, label_shapes),
        ):
            given = names if shapes is None else [desc[0] for desc in shapes]
            require(given == names, f"{kind}_shapes describes {given}, but {kind}_names is {names}")
        self._data_shapes, self._label_shapes = data_shapes, label_shapes
        self.for_training, self.inputs_need_grad = for_training, inputs_need_grad
        self._output_shapes = self._compute_output_shapes()
        self.binded = True

    def get_params(self) -> tuple[Params, Params]:
        return {}, {}

    def init_params(self, *args: Any, **kwargs: Any) -> None:
        self.params_initialized = True

    def init_optimizer(self, *args: Any, **kwargs: Any) -> None:
        self.optimizer_initialized = True

    def update(self) -> None:
        """There are no parameters to update."""

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        if self._label_shapes is not None:
            if pre_sliced:
                raise Unsupported("a PythonModule does not take pre_sliced labels")
            given, ordered = self._last_labels
            eval_metric.update(ordered if labels is given else labels, self.get_outputs())


class PythonLossModule(PythonModule):
    """A loss that outputs its scores unchanged. Their gradient is `grad_func(scores, labels)`."""

    def __init__(
        self,
        name: str = "pyloss",
        data_names: Sequence[str] = ("data",),
        label_names: Sequence[str] = ("softmax_label",),
        logger: Any = logging,
        grad_func: Callable | None = None,
    ) -> None:
        super().__init__(data_names, label_names, [f"{name}_output"], logger)
        require(
            len(data_names) == len(label_names) == 1,
            f"a PythonLossModule takes one input and one label, not {data_names} and {label_names}",
        )
        if grad_func is not None and not callable(grad_func):
            raise InvalidType(f"grad_func must be a function of (scores, labels), not {grad_func!r}")
        self._name, self._grad_func = name, grad_func
        self._scores: Any = None
        self._labels: Any = None
        self._scores_grad: Any = None

    def _compute_output_shapes(self) -> list[tuple[str, Any]]:
        return [(self._output_names[0], self._data_shapes[0][1])]

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        self._scores = data_batch.data[0]
        if self.for_training if is_train is None else is_train:
            self._labels = data_batch.label[0]

    @needs("for_training")
    def backward(self, out_grads: Any = None) -> None:
        require(out_grads is None, "a PythonLossModule ends a chain, so it takes no out_grads")
        self._backward_impl()

    def _backward_impl(self) -> None:
        """Set `_scores_grad`. A subclass may override this instead of giving `grad_func`."""
        if self._grad_func is None:
            raise self._lacks("a gradient: give it a grad_func")
        grad = self._grad_func(self._scores, self._labels)
        self._scores_grad = grad if isinstance(grad, NDArray) else nd.array(grad)

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        return [self._scores if merge_multi_context else [self._scores]]

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        return [self._scores_grad if merge_multi_context else [self._scores_grad]]
