"""A training script for the tests to start, kill and start again: `program.py SETTINGS_AS_JSON`.

kind     "module" or "trainer"
prefix   where to save and resume; the final weights go to PREFIX.RANK.npz
noisy    whether to shuffle and drop out. Without that, workers' shares of a batch add up to one process's.
fault    [what, count]: what befalls the last worker at that iteration, or at that renaming of a file
"""

import json
import os
import signal
import sys
from itertools import count

import mxnet as mx
import numpy as np

BATCH, BATCHES, EPOCHS = 8, 4, 3


def fault_at(place, number):
    what, when = settings.get("fault", ("", 0))
    if store.rank != store.num_workers - 1 or number != when or (what == "rename") != (place == "rename"):
        return
    if what == "raise":
        raise ValueError("a worker's own error")
    if what == "exit":
        sys.exit(3)
    os.kill(os.getpid(), signal.SIGKILL)


def data():
    x = np.random.RandomState(0).normal(size=(BATCH * BATCHES, 5))
    x = x[store.rank :: store.num_workers]
    if settings.get("unequal") and store.rank:
        x = x[: -BATCH // 2]
    return x.astype("float32"), (x[:, 0] > x[:, 1]).astype("float32")


def options():
    return {"learning_rate": 0.05, "lr_scheduler": mx.lr_scheduler.FactorScheduler(5, 0.5, base_lr=0.05)}


def with_module():
    net = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=16).tanh()
    if noisy:
        net = mx.sym.Dropout(mx.sym.BatchNorm(net), p=0.3)
    module = mx.mod.Module(mx.sym.SoftmaxOutput(mx.sym.FullyConnected(net, num_hidden=2), name="softmax"))
    module.fit(
        mx.io.NDArrayIter(*data(), BATCH // store.num_workers, shuffle=noisy),
        eval_data=None if store.rank else mx.io.NDArrayIter(*data(), 4),
        eval_metric="ce",
        kvstore=settings.get("kvstore", "dist_sync"),
        optimizer="adam",
        optimizer_params=options(),
        initializer=mx.init.Xavier(),
        batch_end_callback=lambda param: fault_at("step", param.train_state["neval"] - 1),
        end_when=mx.Trigger.maxEpoch(EPOCHS),
        checkpoint_prefix=prefix,
        checkpoint_when=mx.Trigger.severalIteration(3) | mx.Trigger.everyEpoch(),
        resume=True,
    )
    args, auxs = module.get_params()
    return args | auxs, module.train_state


def with_trainer():
    nn, net = mx.gluon.nn, mx.gluon.nn.HybridSequential()
    net.add(nn.Dense(16, "tanh", in_units=5), *([nn.BatchNorm(), nn.Dropout(0.3)] * noisy), nn.Dense(2))
    net.initialize(mx.init.Xavier())
    trainer = mx.gluon.Trainer(net.collect_params(), "adam", options(), settings.get("kvstore", "dist_sync"))
    dataset = mx.gluon.data.ArrayDataset(*data())
    loader = mx.training.Resumable(mx.gluon.data.DataLoader(dataset, BATCH // store.num_workers, noisy))
    state, loss_of = trainer.train_state, mx.gluon.loss.SoftmaxCrossEntropyLoss()
    trainer.load_checkpoint(prefix, net, loader)
    while state["epoch"] <= EPOCHS:
        for x, y in loader:
            with mx.autograd.record():
                loss = loss_of(net(x), y)
            loss.backward()
            trainer.step(BATCH)
            trainer.report(loss=loss)
            fault_at("step", state["neval"] - 1)
            if state["neval"] % 3 == 0:
                trainer.save_checkpoint(prefix, net, loader)
        trainer.report(epoch_end=True)
        trainer.save_checkpoint(prefix, net, loader)
    return {name: param.data() for name, param in net.collect_params().items()}, state


def rename(source, target, renames=count(1), replace=os.replace):  # noqa: B008
    if not target.endswith(".json"):
        fault_at("rename", next(renames))
    replace(source, target)


signal.alarm(60)  # whatever happens, no process stays behind
settings = json.loads(sys.argv[1])
prefix, noisy, os.replace = settings["prefix"], settings.get("noisy", False), rename
store = mx.kv.create("dist_sync")
mx.random.seed(store.rank)
np.random.seed(store.rank)
arrays, state = with_module() if settings["kind"] == "module" else with_trainer()
numbers = {str(key): value for key, value in state.items() if key != "Throughput"}
np.savez(f"{prefix}.{store.rank}.npz", **{name: array.asnumpy() for name, array in arrays.items()}, **numbers)
