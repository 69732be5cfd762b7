"""Plain classes in the place of those that a `.states` file names."""


class Array:
    def __init__(self, handle):
        self.handle = handle

    def __reduce__(self):
        return type(self), (None,), {"handle": self.handle}


class Optimizer:
    pass


class Scheduler:
    pass


CLASSES = {
    "mxnet.ndarray.ndarray.NDArray": Array,
    "mxnet.optimizer.optimizer.SGD": Optimizer,
    "mxnet.lr_scheduler.FactorScheduler": Scheduler,
}
PATHS = {cls: path for path, cls in CLASSES.items()}
