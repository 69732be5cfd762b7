"""One symbol bound on several devices, each of which takes a part of every batch."""

import logging
import operator
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mxparams import _homes
from mxparams import ndarray as nd
from mxparams.context import Context, cpu
from mxparams.io import DataDesc
from mxparams.io.naming import in_order
from mxparams.metric import CompositeEvalMetric
from mxparams.module.batches import BatchLayout, batch_axis, cut, join, resized, scatter
from mxparams.module.checkpoint import Params
from mxparams.module.checks import check_labels
from mxparams.module.weights import require_weights, weights_among
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidValue
from mxparams.symbol import Symbol


class DataParallelExecutorGroup:
    """The executors of a Module, in `execs`.

    `param_arrays`, `grad_arrays`, `aux_arrays`, `state_arrays` and `input_grad_arrays` hold a list for
    each name, with an array for each device. `data_arrays` and `label_arrays` hold (rows, array) there.
    The `*_layouts` are batch axes, -1 for none.
    """

    def __init__(
        self,
        symbol: Symbol,
        contexts: Sequence[Context],
        workload: Sequence[float],
        data_shapes: Any,
        label_shapes: Any,
        param_names: Sequence[str],
        for_training: bool,
        inputs_need_grad: bool,
        shared_group: "DataParallelExecutorGroup | None" = None,
        logger: Any = logging,
        fixed_param_names: Sequence[str] | None = None,
        grad_req: Any = "write",
        state_names: Sequence[str] | None = None,
        group2ctxs: Any = None,
    ) -> None:
        self.symbol, self.contexts, self.workload, self.logger = symbol, contexts, workload, logger
        self.for_training, self.inputs_need_grad = for_training, inputs_need_grad
        self.arg_names, self.aux_names = symbol.list_arguments(), symbol.list_auxiliary_states()
        self.param_names, self.fixed_param_names = param_names, fixed_param_names or []
        self.state_names = state_names or []
        self.output_names = symbol.list_outputs()
        self.output_layouts = [
            DataDesc.get_batch_axis(symbol[index].attr("__layout__"))
            for index in range(len(self.output_names))
        ]
        self.group2ctxs = _placements(group2ctxs, len(contexts))
        self.shared_data_arrays: list[dict[str, NDArray]] = (
            shared_group.shared_data_arrays if shared_group else [{} for _ in contexts]
        )
        # The parameters that were given no value yet. Groups that share the arrays share this too.
        self.unset_names: set[str] = (
            shared_group.unset_names if shared_group else {*param_names, *self.aux_names}
        )
        self._loaded_labels: list[tuple[list[Any], list[Any]]] = []  # as they came, and in our order
        inputs = BatchLayout(data_shapes, label_shapes, workload)
        check_labels(self.arg_names, inputs.labels)
        self.grad_req = self._requests(grad_req if for_training else "null", inputs.data)
        self._first_execs = [self._bind(device, inputs, shared_group) for device in range(len(contexts))]
        self._adopt(self._first_execs, inputs)

    def _requests(self, grad_req: Any, data: list[Any]) -> dict[str, str]:
        if isinstance(grad_req, list | tuple) and len(grad_req) == len(self.arg_names):
            return dict(zip(self.arg_names, grad_req))
        if not isinstance(grad_req, str | dict):
            raise InvalidValue(
                f"grad_req must be a string, a dict, or a list for all of {self.arg_names}, not {grad_req!r}"
            )
        usual, chosen = (grad_req, {}) if isinstance(grad_req, str) else ("write", grad_req)
        wanted = set(self.param_names) - set(self.fixed_param_names)
        if self.inputs_need_grad:
            wanted |= {desc.name for desc in data}
        return {name: usual if name in wanted else "null" for name in self.arg_names} | chosen

    def _bind(self, device: int, inputs: BatchLayout, shared: "DataParallelExecutorGroup | None") -> Any:
        attributes = self.symbol.attr_dict()
        # A type declared on a data variable wins over the iterator's, which is often just the default.
        typed = [desc for desc in inputs.data if attributes.get(desc.name, {}).get("__dtype__", "-1") == "-1"]
        return self.symbol.simple_bind(
            self.contexts[device],
            grad_req=self.grad_req,
            type_dict={desc.name: desc.dtype for desc in typed + inputs.labels},
            group2ctx=self.group2ctxs[device],
            shared_arg_names=list(self.param_names),
            shared_exec=shared.execs[device] if shared else None,
            shared_buffer=self.shared_data_arrays[device],
            **inputs.shapes_on(device),
        )

    def _adopt(self, execs: list[Any], inputs: BatchLayout) -> None:
        """Work with these executors from now on."""

        def across(table: str, names: Sequence[str]) -> list[list[Any]]:
            tables = [getattr(executor, table) for executor in execs]
            return [[arrays.get(name) for arrays in tables] for name in names]

        def with_rows(names: Sequence[str]) -> list[list[tuple[slice, NDArray]]]:
            return [list(zip(inputs.slices, arrays)) for arrays in across("arg_dict", names)]

        self.execs, self.batch_size, self.slices = execs, inputs.batch_size, inputs.slices
        self.data_shapes, self.label_shapes = inputs.data, inputs.labels or None
        self.data_names = [desc.name for desc in inputs.data]
        self.label_names = [desc.name for desc in inputs.labels]
        self.data_layouts = [batch_axis(desc) for desc in inputs.data]
        self.label_layouts = [batch_axis(desc) for desc in inputs.labels]
        self.data_arrays, self.label_arrays = with_rows(self.data_names), with_rows(self.label_names)
        self.param_arrays = across("arg_dict", self.param_names)
        self.grad_arrays = across("grad_dict", self.param_names)
        self.aux_arrays = across("aux_dict", self.aux_names)
        self.state_arrays = across("arg_dict", self.state_names)
        self.input_grad_arrays = across("grad_dict", self.data_names)

    @property
    def _total_exec_bytes(self) -> int:
        """The size of the dense arrays that stay allocated between steps."""
        arrays = []
        for executor in self.execs:
            arrays += [*executor.arg_arrays, *executor.grad_dict.values(), *executor.aux_arrays]
        dense = [array for array in arrays if array is not None and array.stype == "default"]
        return sum(array.size * np.dtype(array.dtype).itemsize for array in dense)

    def reshape(self, data_shapes: Any, label_shapes: Any) -> None:
        """Take batches of other shapes, with the same parameters."""
        inputs = BatchLayout(data_shapes, label_shapes, self.workload)
        if (inputs.data, inputs.labels or None) == (self.data_shapes, self.label_shapes):
            return
        execs = [
            first.reshape(partial_shaping=True, allow_up_sizing=True, **inputs.shapes_on(device))
            for device, first in enumerate(self._first_execs)
        ]
        arguments = execs[0].arg_dict
        for name, (old, *_) in zip(self.param_names, self.param_arrays):
            # A loss's label counts as a parameter when the module was given no label_names.
            if arguments[name].shape != old.shape and not name.endswith("label"):
                raise InvalidValue(
                    f"inputs of shapes {inputs.shapes_on(0)} would change the parameter {name!r} "
                    f"from shape {old.shape} to {arguments[name].shape}"
                )
        self._adopt(execs, inputs)

    def set_params(self, arg_params: Params, aux_params: Params, allow_extra: bool = False) -> None:
        """Copy parameters to every device."""
        for executor in self.execs:
            executor.copy_params_from(arg_params, aux_params, allow_extra_params=allow_extra)
        self.unset_names.difference_update(arg_params or (), aux_params or ())

    def unset_weights(self) -> list[str]:
        """The layers' weights and statistics that were given no value yet."""
        return weights_among(self.symbol, self.unset_names, self.data_names)

    def check_weights(self) -> None:
        """Refuse to compute with zeros in place of weights. Once this has passed, it costs nothing."""
        if not self.unset_names or self.unset_names.isdisjoint([*self.param_names, *self.aux_names]):
            return
        arrays = self.execs[0].arg_dict | self.execs[0].aux_dict
        # A script that writes straight into the executors' arrays goes past `set_params`.
        if not any(arrays[name].asnumpy().any() for name in self.unset_weights()):
            require_weights(self.symbol, self.unset_names, self.data_names)
        self.unset_names.difference_update(arrays)

    def get_params(self, arg_params: Params, aux_params: Params) -> None:
        """Write the mean of the devices' parameters into these dicts' arrays."""
        for params, names, arrays in (
            (arg_params, self.param_names, self.param_arrays),
            (aux_params, self.aux_names, self.aux_arrays),
        ):
            for name, copies in zip(names, arrays):
                mean = copies[0]
                if len(copies) > 1:
                    mean = nd.add_n(*(copy.as_in_context(cpu()) for copy in copies)) / len(copies)
                if name in params and params[name].shape == mean.shape:
                    mean.copyto(params[name])
                else:
                    params[name] = mean.copyto(cpu())

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        """Run a batch, or a list with a batch for each device."""
        self.load_batch(data_batch)
        for executor in self.execs:
            executor.forward(is_train=self.for_training if is_train is None else is_train)

    def load_batch(self, batch: Any) -> None:
        """Copy a batch's data, and its labels if it has any, to the devices."""
        given, batch = batch, in_order(batch, self.data_names, self.label_names)
        if self.label_names:
            self._loaded_labels = list(zip(_labels_of(given), _labels_of(batch)))
        if isinstance(batch, list):
            data: Any = list(zip(*(part.data for part in batch)))
            labels: Any = list(zip(*(part.label or () for part in batch)))
        else:
            data, labels = batch.data, getattr(batch, "label", None)
        scatter(data, self.data_names, self.data_arrays, self.data_layouts)
        if labels is not None:
            scatter(labels, self.label_names, self.label_arrays, self.label_layouts)

    def backward(self, out_grads: Any = None) -> None:
        """Compute gradients, giving each device the rows of `out_grads` that match its outputs."""
        out_grads = [out_grads] if isinstance(out_grads, NDArray) else out_grads or []
        starts = [0] * len(out_grads)
        for executor in self.execs:
            heads = []
            for index, (grad, axis) in enumerate(zip(out_grads, self.output_layouts)):
                output = executor.outputs[index]
                rows = slice(starts[index], starts[index] + output.shape[axis])
                starts[index] = rows.stop
                heads.append(cut(grad, axis, rows).as_in_context(output.context))
            executor.backward(heads or None)

    def get_output_shapes(self) -> list[tuple[str, tuple[int, ...]]]:
        """(name, shape) of each output, with the batch size along its batch axis."""
        return [
            (name, resized(output.shape, axis, self.batch_size))
            for name, output, axis in zip(self.output_names, self.execs[0].outputs, self.output_layouts)
        ]

    def get_outputs(
        self, merge_multi_context: bool = True, begin: int = 0, end: int | None = None
    ) -> list[Any]:
        """The outputs from `begin` to `end`: joined, or each as a list over the devices."""
        outputs = [list(parts) for parts in zip(*(executor.outputs[begin:end] for executor in self.execs))]
        return join(outputs, self.output_layouts[begin:end]) if merge_multi_context else outputs

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        """The gradients of the data."""
        grads = self.input_grad_arrays
        return join(grads, self.data_layouts) if merge_multi_context else grads

    def get_states(self, merge_multi_context: bool = True) -> list[Any]:
        """The states, each as a list over the devices. They have no known batch axis to merge along."""
        if merge_multi_context and len(self.execs) > 1:
            raise InvalidValue("get_states: on several devices, pass merge_multi_context=False")
        return [parts[0] for parts in self.state_arrays] if merge_multi_context else self.state_arrays

    def set_states(self, states: Any = None, value: float | None = None) -> None:
        """Set the states from arrays, or all to one value."""
        if (states is None) == (value is None):
            raise InvalidValue("set_states takes either states or value")
        if states is None:
            for copies in self.state_arrays:
                for copy in copies:
                    copy[:] = value
            return
        targets = [list(zip(self.slices, copies)) for copies in self.state_arrays]
        scatter(states, self.state_names, targets, [0 if len(self.execs) > 1 else -1] * len(targets))

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        """Update the metric once for each device, with that device's outputs and labels."""
        labels = [labels] if isinstance(labels, NDArray) else labels or []
        for device, (executor, rows) in enumerate(zip(self.execs, self.slices)):
            own = labels[device] if pre_sliced else labels
            loaded = self._as_loaded(own)
            own = loaded or own
            names = self.label_names or [f"label{index}" for index in range(len(own))]
            if not pre_sliced:
                axes = self.label_layouts or [0 if len(self.execs) > 1 else -1] * len(own)
                own = [cut(label, axis, rows) for label, axis in zip(own, axes)]
            named = dict(zip(names, own))
            if len(loaded) > 1 and _pairs_in_turn(eval_metric):
                named = self._in_order_of_outputs(named)
            eval_metric.update_dict(named, dict(zip(self.output_names, executor.outputs)))

    def _as_loaded(self, labels: Sequence[Any]) -> list[Any]:
        """The last batch's labels in our order, if these are they. A list of the script's own is not."""
        for given, ordered in self._loaded_labels:
            if len(given) == len(labels) and all(map(operator.is_, given, labels)):
                return ordered
        return []

    def _in_order_of_outputs(self, labels: dict[str, Any]) -> dict[str, Any]:
        """Each output's own label in turn, if every output is a loss that reads one of them."""
        read = [
            source.name
            for node, _ in self.symbol.handle
            for name, (source, _) in zip(node.op.input_names if node.op else (), node.inputs)
            if name == "label"
        ]
        return {name: labels[name] for name in read} if sorted(read) == sorted(labels) else labels

    def install_monitor(self, mon: Any) -> None:
        """Let a Monitor watch every executor."""
        for executor in self.execs:
            mon.install(executor)


def _labels_of(batch: Any) -> list[list[Any]]:
    """The labels of a batch, or of each device's."""
    found = (getattr(part, "label", None) for part in (batch if isinstance(batch, list) else [batch]))
    return [list(labels) if isinstance(labels, list | tuple) else [] for labels in found]


def _pairs_in_turn(metric: Any) -> bool:
    """Whether a metric is known to compare the n-th label with the n-th output, as all of ours do."""
    if isinstance(metric, CompositeEvalMetric):
        return all(map(_pairs_in_turn, metric.metrics))
    is_ours = _homes.is_ours(type(metric))
    return is_ours and getattr(metric, "output_names", None) is None


def _placements(group2ctxs: Any, devices: int) -> list[Any]:
    """A `group2ctx` for each device, from a list of those or a dict of contexts or lists of contexts."""

    def for_each_device(value: Any, what: str) -> list[Any]:
        values = list(value) if isinstance(value, list | tuple) else [value]
        if len(values) not in (1, devices):
            raise InvalidValue(f"{what} has {len(values)} entries for {devices} contexts")
        return values * (devices // len(values))

    if not isinstance(group2ctxs, Mapping):
        return for_each_device(group2ctxs, "group2ctxs")
    columns = {group: for_each_device(value, f"group2ctxs[{group!r}]") for group, value in group2ctxs.items()}
    return [{group: column[device] for group, column in columns.items()} for device in range(devices)]
