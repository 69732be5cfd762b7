"""A Module that corrects each batch's gradient by a snapshot's gradient over all the data."""

from collections.abc import Iterable, Iterator
from typing import Any

from mxparams import ndarray as nd
from mxparams.module import Module
from mxparams.module.checks import BOUND, INITIALIZED, OPTIMIZING, needs
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType, require
from mxparams.symbol import Symbol


class SVRGModule(Module):
    """Steps along `batch gradient - snapshot's batch gradient + snapshot's mean gradient`.

    `fit` takes a snapshot of the weights every `update_freq` epochs; a loop of your own calls
    `update_full_grads`. The other options are Module's.
    """

    _resumable = False  # a checkpoint would lack the snapshot

    def __init__(self, symbol: Symbol, *args: Any, update_freq: int | None = None, **kwargs: Any) -> None:
        if not isinstance(update_freq, int):
            raise InvalidType(f"SVRGModule: update_freq must be a number of epochs, not {update_freq!r}")
        require(update_freq > 0, f"SVRGModule: update_freq must be at least 1, not {update_freq}")
        super().__init__(symbol, *args, **kwargs)
        self.update_freq = update_freq
        self._mod_aux = Module(symbol, *args, **kwargs)  # the snapshot
        self._param_dict: list[dict[str, NDArray]] = []  # its mean gradients, for each device

    def bind(self, *args: Any, **kwargs: Any) -> None:
        before = self._exec_group
        super().bind(*args, **kwargs)
        if self.for_training and self._exec_group is not before:
            shapes = self._data_shapes, self._label_shapes
            self._mod_aux.bind(*shapes, force_rebind=True, grad_req=self._grad_req)

    def _each_epoch(self, train_data: Any, epochs: Iterable[int]) -> Iterator[int]:
        for epoch in epochs:
            if epoch % self.update_freq == 0 or not self._param_dict:
                self.update_full_grads(train_data)
            train_data.reset()
            yield epoch

    @needs(BOUND, INITIALIZED, "for_training")
    def update_full_grads(self, train_data: Any) -> None:
        """Take a snapshot of the weights, and find its mean gradient over all of `train_data`."""
        self._mod_aux.set_params(*self.get_params())
        # As in MXNet, the last snapshot's mean stays in the sum, where it weighs as much as one batch.
        last = self._param_dict[0] if self._param_dict else {}
        sums = {name: mean * len(self._context) for name, mean in last.items()}
        batches = 0.0
        train_data.reset()
        for batch in train_data:
            self._mod_aux.forward_backward(batch)
            batches += 1 - (batch.pad or 0) / self._exec_group.batch_size
            for name, grads in _gradients(self._mod_aux).items():
                total = nd.add_n(*(grad.as_in_context(self._context[0]) for grad in grads))
                sums[name] = sums[name] + total if name in sums else total
        require(batches, "update_full_grads: train_data gave no batch")
        share = batches * len(self._context)  # the devices' gradients are summed again in each step
        self._param_dict = [
            {name: (total / share).as_in_context(context) for name, total in sums.items()}
            for context in self._context
        ]

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        super().forward(data_batch, is_train)
        if self._param_dict and (self.for_training if is_train is None else is_train):
            self._mod_aux.forward(data_batch, is_train=True)

    def backward(self, out_grads: Any = None) -> None:
        super().backward(out_grads)
        if self._param_dict:
            self._mod_aux.backward(out_grads)

    @needs(OPTIMIZING)
    def update(self) -> None:
        """Correct the gradients and take a step. Before the first snapshot it is a plain step."""
        ours, theirs = _gradients(self), _gradients(self._mod_aux)
        for device, means in enumerate(self._param_dict):
            for name, mean in means.items():
                grad = ours[name][device]
                (grad - theirs[name][device] + mean).copyto(grad)
        super().update()


def _gradients(module: Module) -> dict[str, list[NDArray]]:
    group = module._exec_group
    return {name: grads for name, grads in zip(group.param_names, group.grad_arrays) if grads[0] is not None}
