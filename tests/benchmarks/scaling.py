"""What watching a run costs, and what a second worker gains: `python -m tests.benchmarks.scaling`.

It needs two idle cores and the extra `dist`. Each figure is the median of rounds whose sides alternate.
"""

import argparse
import json
import logging
import os
import statistics
import sys
import time
from contextlib import redirect_stderr
from itertools import pairwise
from unittest import mock

from tests.training.launching import launch

STEPS_IN_A_BLOCK, WORKER_STEPS, WARM_UP_STEPS = 200, 60, 30


def ready_module(workload, rows=None, kvstore=None):
    """The module of one of `workloads`, and its batch, or the first rows of that."""
    import mxnet as mx
    import numpy as np

    from tests.benchmarks import workloads

    with mock.patch.object(workloads, "module_training", lambda rng, *parts: parts):
        parts = getattr(workloads, workload)(np.random.RandomState(0))
    symbol, data, label_name, label, optimizer, options = parts
    batch = mx.io.DataBatch([data[:rows]], [label[:rows]])
    module = mx.mod.Module(symbol, label_names=[label_name])
    module.bind([("data", batch.data[0].shape)], [(label_name, batch.label[0].shape)])
    module.init_params(mx.init.Xavier())
    module.init_optimizer(kvstore, optimizer, options)
    return module, batch


class Repeated:
    """Epochs of one batch, so that no time goes to reading data."""

    def __init__(self, module, batch):
        self.provide_data, self.provide_label, self.batch = module.data_shapes, module.label_shapes, batch

    def __iter__(self):
        return iter([self.batch] * STEPS_IN_A_BLOCK)

    def reset(self):
        pass


def watching(rounds):
    """Seconds for a step of `fit` with a Trigger and the bar, and for one that keeps no state at all."""
    import mxnet as mx

    from mxparams.module import measuring

    module, batch = ready_module("autoencoder_module")
    metric = mx.metric.MSE()
    logging.disable()  # fit says that the module is set up already

    def bare_step(_):
        """Runs between the steps of `fit`, so that the machine's moods strike both alike."""
        marks.append(time.process_time())
        note_update, measuring.note_update = measuring.note_update, lambda *_: None
        module._reshape_for(batch)
        module._exec_group.forward(batch, True)
        module.backward()
        module.update()
        module._exec_group.update_metric(metric, batch.label, False)
        module.prepare(batch)
        measuring.note_update = note_update
        marks.append(time.process_time())

    pairs = []
    for _ in range(rounds + 1):  # the first warms up
        marks, end = [], mx.Trigger.maxEpoch(1) | mx.Trigger.minLoss(0)
        options = {"eval_metric": metric, "batch_end_callback": bare_step, "end_when": end, "progress": True}
        with open(os.devnull, "w") as screen, redirect_stderr(screen):
            module.fit(Repeated(module, batch), **options)
        spans = [later - earlier for earlier, later in pairwise(marks)]
        pairs.append((statistics.mean(spans[1::2]), statistics.mean(spans[::2])))
    return sorted(pairs[1:], key=lambda pair: pair[0] / pair[1])[rounds // 2]


def worker(rows):
    """The mean seconds of a step of LeNet, of its update alone, and of one all-reduce of its gradients."""
    import mxnet as mx
    import numpy as np

    store = mx.kv.create("dist_sync")
    os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[store.rank]])
    module, batch = ready_module("lenet_module", rows, store if store.num_workers > 1 else None)
    gradients = np.zeros(sum(array.size for array in module.get_params()[0].values()), np.float32)

    def mean_seconds(action):
        for _ in range(WARM_UP_STEPS):
            action()
        store._barrier()
        start = time.perf_counter()
        for _ in range(WORKER_STEPS):
            action()
        return (time.perf_counter() - start) / WORKER_STEPS

    found = {
        "step": mean_seconds(lambda: (module.forward_backward(batch), module.update())),
        "update": mean_seconds(module.update),
        "all_reduce": mean_seconds(lambda: store._team.add_up(gradients, "being timed")),
        "bytes": gradients.nbytes,
    }
    return None if store.rank else found


def measured(task, number, workers=1):
    done = launch("-m", "tests.benchmarks.scaling", "--task", task, str(number), workers=workers, seconds=300)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


def projection(step, exchange, size, teams=(2, 8, 32)):
    """The manual's table: how many times as fast as one worker a ring of them would be."""
    rows = ["| Link | " + " | ".join(f"{n} workers" for n in teams) + " |", "|---" * (len(teams) + 1) + "|"]
    for gigabits in (1, 10, 100):
        sending = [2 * size * (n - 1) / n / (gigabits * 1e9 / 8) for n in teams]
        speeds = [n * step / (step + exchange + seconds) for n, seconds in zip(teams, sending)]
        rows.append(f"| {gigabits} Gbit/s | " + " | ".join(f"{speed:.1f}" for speed in speeds) + " |")
    return "\n".join(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--task", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.task:
        if found := {"watching": watching, "worker": worker}[args.task[0]](int(args.task[1])):
            print(json.dumps(found))
        return

    os.environ.setdefault("MXPARAMS_FAST", "never")  # or numba may load in the midst of the timed steps
    watched, bare = measured("watching", args.rounds)
    print(
        f"autoencoder_module: {watched * 1e3:.3f} ms a step with the state, a Trigger and the bar, "
        f"{bare * 1e3:.3f} ms without: {watched / bare - 1:+.1%}"
    )
    rounds = [
        [measured("worker", rows, workers) for rows, workers in ((64, 1), (64, 2), (32, 2))]
        for _ in range(args.rounds)
    ]
    one, two, _ = (
        {key: statistics.median(run[key] for run in runs) for key in runs[0]} for runs in zip(*rounds)
    )
    print(f"lenet_module, one worker: {one['step'] * 1e3:.2f} ms a step, {one['bytes']:,} bytes to sum")
    for side, rows in ((1, 64), (2, 32)):
        speeds = [2 * rows / 64 * runs[0]["step"] / runs[side]["step"] for runs in rounds]
        print(
            f"two with {rows} records each: {statistics.median(speeds):.2f} times as fast "
            f"(from {min(speeds):.2f} to {max(speeds):.2f})"
        )
    print(
        f"the exchange adds {(two['update'] - one['update']) * 1e3:.2f} ms to a step, "
        f"of which the all-reduce takes {two['all_reduce'] * 1e3:.2f} ms"
    )
    print(projection(one["step"], two["update"] - one["update"], one["bytes"]))


if __name__ == "__main__":
    main()
