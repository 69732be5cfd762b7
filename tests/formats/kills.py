"""Kills in the middle of saving each kind of set: `python -m tests.formats.kills [KILLS]`.

A forked child saves version after version under the same names, and every file tells its version. Half of
the children get SIGKILL at a random moment. The others get it just before the nth opening, renaming or
removal of a file, for each n in turn, since those moments are too short for chance to find.
"""

import itertools
import os
import random
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import chdir

import mxparams as mx
from mxparams._resume import archive

WIDTH = 64


def graph(version, key=None):
    scores = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=WIDTH, no_bias=True, name="fc")
    return mx.sym.MakeLoss(scores, name=f"v{version}")


def weights(version):
    return {"fc_weight": mx.nd.full((WIDTH, WIDTH), version)}


def first(array):
    return int(array[0, 0].asscalar())


def ready(module, version):
    module.bind([("data", (1, WIDTH))])
    module.init_params(arg_params=weights(version))
    return module


def block(version):
    net = mx.gluon.nn.Dense(WIDTH, in_units=WIDTH, use_bias=False, prefix=f"v{version}_")
    net.initialize(mx.init.Constant(version))
    net.hybridize()
    net(mx.nd.ones((1, WIDTH)))
    return net


# Each kind has a function that makes a version's save ready, and one that gives the versions of the files.


def records(version):
    def save():
        writer = mx.recordio.MXIndexedRecordIO("set.idx", "set.rec", "w")
        for key in range(5):
            writer.write_idx(1000 * version + key, b"%8d" % version)
        writer.close()

    return save


def read_records():
    with mx.recordio.MXIndexedRecordIO("set.idx", "set.rec", "r") as reader:
        assert len(reader.keys) == len(list(iter(reader.read, None))) == 5
        return [reader.keys[0] // 1000, *(int(reader.read_idx(key)) for key in reader.keys)]


def checkpoint(version):
    symbol, args = graph(version), weights(version)
    return lambda: mx.model.save_checkpoint("set", 1, symbol, args, {})


def read_checkpoint():
    symbol, args, _ = mx.model.load_checkpoint("set", 1)
    return [int(symbol.name[1:]), first(args["fc_weight"])]


def with_states(version):
    module = ready(mx.mod.Module(graph(version), label_names=None), version)
    module.init_optimizer(optimizer_params={"momentum": 0.9})
    module._updater.states[0] = weights(version)["fc_weight"]
    return lambda: module.save_checkpoint("set", 1, save_optimizer_states=True)


def read_with_states():
    module = mx.mod.Module.load("set", 1, load_optimizer_states=True, label_names=None)
    module.bind([("data", (1, WIDTH))])
    module.init_optimizer(optimizer_params={"momentum": 0.9})
    return [*read_checkpoint(), first(module._updater.states[0])]


def buckets(version):
    module = ready(mx.mod.BucketingModule(lambda key: (graph(version), ["data"], None), 1), version)
    module.switch_bucket(2, [("data", (1, WIDTH))])
    return lambda: module.save_checkpoint("set", 1)


def read_buckets():
    module = mx.mod.BucketingModule.load("set", 1, lambda key: (graph(0), ["data"], None), 1)
    names = [int(bucket.symbol.name[1:]) for bucket in module._buckets.values()]
    return [*names, first(mx.nd.load("set-0001.params")["arg:fc_weight"])]


def export(version):
    net = block(version)
    return lambda: net.export("set", 1)


def read_export():
    symbol, args, _ = mx.model.load_checkpoint("set", 1)
    return [int(symbol.name[1:].split("_")[0]), *map(first, args.values())]


def snapshot(version):
    net = block(version)
    return lambda: net.save("set")


def read_snapshot():
    net = block(0)
    net.load("set")
    return [int(net._cached_graph[1].name[1:].split("_")[0]), first(net.weight.data())]


def trainer_files(version):
    net = block(version)
    trainer = mx.gluon.Trainer(net.collect_params(), "adam")
    trainer.load_checkpoint("set", net)
    net.weight.set_data(weights(version)["fc_weight"])
    trainer.set_learning_rate(version)
    return lambda: trainer.save_checkpoint("set", net)  # always under the number 0


def read_trainer_files():
    net = block(0)
    trainer = mx.gluon.Trainer(net.collect_params(), "adam")
    assert trainer.load_checkpoint("set", net)
    return [int(trainer.learning_rate), first(net.weight.data())]


def fit_until(steps):
    """Each step adds 1 to every weight."""
    module = mx.mod.Module(graph(0), label_names=None)
    module.fit(
        mx.io.NDArrayIter(-mx.nd.ones((1, WIDTH)), batch_size=1),
        eval_metric="loss",
        arg_params=weights(0),
        optimizer_params={"learning_rate": 1},
        end_when=mx.Trigger.maxIteration(steps),
        checkpoint_prefix="set",
        resume=True,
    )
    return module


def fit_files(version):
    return lambda: fit_until(version)


def read_fit_files():
    module = fit_until(0)
    steps = module.train_state["neval"] - 1
    counted = archive.loads(f"set-{steps:04d}.resume", "shared")["state"]["neval"] - 1
    saved = mx.model.load_checkpoint("set", steps)[1]
    return [counted, first(module.get_params()[0]["fc_weight"]), first(saved["fc_weight"])]


KINDS = {
    ".rec, .idx": (records, read_records),
    "symbol, .params": (checkpoint, read_checkpoint),
    "symbol, .params, .states": (with_states, read_with_states),
    "buckets": (buckets, read_buckets),
    "export": (export, read_export),
    "Block.save": (snapshot, read_snapshot),
    "Trainer's .params, .resume": (trainer_files, read_trainer_files),
    "fit's symbol, .params, .resume": (fit_files, read_fit_files),
}


def survives(saves, step=None, seconds=None):
    """Make the saves in a child, until it is killed before a step or after some time."""
    steps = itertools.count(1)

    def watch(event, details):
        writes = event in ("os.rename", "os.remove") or (event == "open" and details[2] & os.O_ACCMODE)
        if writes and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    begun, begin = os.pipe()
    if not (child := os.fork()):
        try:
            sys.addaudithook(watch)
            os.write(begin, b".")
            for save in saves:
                save()
            os._exit(0)
        finally:
            traceback.print_exc()
            os._exit(1)
    os.read(begun, 1)
    if seconds is not None:
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
    os.close(begun)
    os.close(begin)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status == 0


def outcomes(kind, kills, by_chance=True):
    """How often the old set, the new set, a mixed one or an error was found. Without `kills`, one a step."""
    prepare, read = KINDS[kind]
    found, rng, step = Counter(), random.Random(0), 0
    while kills is None or found.total() < kills:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            prepare(1)()
            save = prepare(2)
            if by_chance and found.total() % 2:
                if survives([save], seconds=rng.uniform(0, 0.012) * rng.random()):
                    continue
            elif survives([save], step=(step := step + 1)):
                if kills is None:
                    break
                step = 0
                continue
            try:
                versions = set(read())
            except mx.MXNetError:
                found["refused"] += 1
                continue
            found["old" if versions == {1} else "new" if versions == {2} else "mixed"] += 1
            prepare(3)()  # what the kill left must not stand in the way
            assert set(read()) == {3}
    return found


if __name__ == "__main__":
    failed = False
    for kind in KINDS:
        found = outcomes(kind, int(sys.argv[1]) if sys.argv[1:] else 200)
        counts = (f"{found[name]:4d} {name}" for name in ("old", "new", "mixed", "refused"))
        print(f"{kind:32}", *counts, flush=True)
        failed |= bool(found["mixed"] or found["refused"])
    sys.exit(failed)
