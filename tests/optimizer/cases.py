"""Short training runs and schedules that run on MXNet and on mxparams alike."""

import pickle
from pathlib import Path

import numpy as np

RECORDED = Path(__file__).with_name("steps.json.gz")
NAMES = {0: "a_weight", 1: "a_bias", 2: "b_gamma", 3: "b_weight", 4: "c_weight"}
SHAPES = [(3, 2), (1, 2), (2, 1), (1, 3), (2, 2)]
USUAL = {"learning_rate": 0.05, "wd": 0.03, "rescale_grad": 0.5, "clip_gradient": 0.3}
MOVING = USUAL | {"momentum": 0.8}

OWN_OPTIONS = {
    "sgd": {"momentum": 0.8},
    "ccsgd": {"momentum": 0.8},
    "nag": {"momentum": 0.8},
    "signum": {"wd_lh": 0.1},
    "dcasgd": {"lamda": 0.5},
    "sgld": {},
    "adam": {"beta1": 0.7, "beta2": 0.9, "epsilon": 0.01},
    "adamax": {"beta1": 0.7, "beta2": 0.9},
    "nadam": {"schedule_decay": 0.5},
    "ftml": {"beta1": 0.7},
    "ftrl": {"lamda1": 0.2, "beta": 2},
    "rmsprop": {"centered": True, "gamma2": 0.5, "clip_weights": 0.9},
    "adagrad": {"eps": 0.1},
    "adadelta": {"rho": 0.5},
    "groupadagrad": {"wd": 0},
    "lars": {"momentum": 0.8, "eta": 0.3, "eps": 0.01},
    "lbsgd": {"momentum": 0.8, "batch_scale": 2, "warmup_strategy": "sqrt", "updates_per_epoch": 1},
    "lamb": {"lower_bound": 1.0, "upper_bound": 1.2},
    "test": {},
}
# label: (name, options, dtype). With a learning rate among the options, a scheduler lowers it.
CASES = {
    **{name: (name, {}, "float32") for name in OWN_OPTIONS},
    **{f"{name} tuned": (name, USUAL | own, "float32") for name, own in OWN_OPTIONS.items()},
    **{
        f"{name} mixed": (name, USUAL | OWN_OPTIONS[name] | {"multi_precision": True}, "float16")
        for name in ("sgd", "nag", "adam", "rmsprop", "lars", "lamb")
    },
    "sgd mixed plain": ("sgd", USUAL | {"multi_precision": True}, "float16"),
    "sgd double": ("sgd", MOVING, "float64"),
    "signsgd": ("signum", USUAL | {"momentum": 0}, "float32"),
    "adam resumed": ("adam", USUAL | {"begin_num_update": 3}, "float32"),
    "lamb uncorrected": ("lamb", {"bias_correction": False}, "float32"),
    "lbsgd lars": ("lbsgd", MOVING | {"warmup_strategy": "lars"}, "float32"),
    "lbsgd late": ("lbsgd", {"batch_scale": 3, "begin_epoch": 1, "warmup_strategy": "power2"}, "float32"),
}
WARM = {"warmup_steps": 3, "warmup_begin_lr": 0.1, "base_lr": 1.0}
SCHEDULES = {
    "factor": ("FactorScheduler", {"step": 2, "factor": 0.5, "stop_factor_lr": 0.1, **WARM}),
    "multi": ("MultiFactorScheduler", {"step": [2, 5, 6], "factor": 0.1}),
    "poly": ("PolyScheduler", {"max_update": 9, "pwr": 3, "final_lr": 0.2, **WARM}),
    "cosine": ("CosineScheduler", {"max_update": 9, "final_lr": 0.2, "warmup_mode": "constant", **WARM}),
}


def start(mx, label, ctx=None):
    """An updater, and the weights."""
    name, options, dtype = CASES[label]
    if "learning_rate" in options:
        scheduler = mx.lr_scheduler.FactorScheduler(2, 0.5, base_lr=options["learning_rate"])
        options = options | {"lr_scheduler": scheduler}
    optimizer = mx.optimizer.create(name, param_idx2name=NAMES, **options)
    optimizer.set_lr_mult({"a_bias": 2.0, 3: 0.5})
    rng = np.random.RandomState(0)
    weights = [mx.nd.array(rng.uniform(-1, 1, shape), ctx, dtype) for shape in SHAPES]
    return mx.optimizer.get_updater(optimizer), weights


def train(mx, updater, weights, steps):
    """Update by lists and one by one in turn, and return all the weights' values."""
    for step in steps:
        rng = np.random.RandomState(step + 1)
        grads = [mx.nd.array(rng.uniform(-1, 1, w.shape), w.context, w.dtype) for w in weights]
        mx.random.seed(step)
        for arguments in [(list(NAMES), grads, weights)] if step % 2 else zip(NAMES, grads, weights):
            updater(*arguments)
        mx.nd.waitall()
    return np.concatenate([weight.asnumpy().ravel() for weight in weights]).tolist()


def relay(mx, path, step):
    """Take one step of every case, from the states and values in a file, and leave the new ones there."""
    saved = pickle.loads(Path(path).read_bytes()) if step else {}
    for label in CASES:
        updater, weights = start(mx, label)
        if step:
            states, values = saved[label]
            updater.set_states(states)
            for weight, part in zip(
                weights, np.split(np.array(values), np.cumsum([w.size for w in weights]))
            ):
                weight[:] = part.reshape(weight.shape)
        values = train(mx, updater, weights, [step])
        saved[label] = updater.get_states(dump_optimizer=True), values
    Path(path).write_bytes(pickle.dumps(saved))


def schedule(mx, label):
    kind, options = SCHEDULES[label]
    scheduler = getattr(mx.lr_scheduler, kind)(**options)
    return [scheduler(update) for update in (0, 1, 2, 3, 4, 7, 8, 9, 15)]


def adamw(mx):
    """The weights after `mx.nd.contrib`'s AdamW functions, each on the result of the last."""
    rng, contrib = np.random.RandomState(0), mx.nd.contrib
    weight, grad, mean, var = (mx.nd.array(rng.uniform(0, 1, 4)) for _ in range(4))
    contrib.adamw_update(weight, grad.copy(), mean, var, 0.5, 0.1, 0.9, 0.7, wd=0.1, out=weight)
    contrib.multi_adamw_update([weight], [grad], [mean], [var], 2, [0.1], [0.2], [0.5], out=[weight])
    half, half_grad = weight.astype("float16"), grad.astype("float16")
    contrib.mp_adamw_update(half, half_grad, mean, var, weight, mx.nd.ones(1), 0.1, 0.9, out=half)
    lists = [[array] for array in (half, half_grad, mean, var, weight)]
    contrib.multi_mp_adamw_update(*lists, 1, [0.1], [0.2], [0.5], out=[half], clip_gradient=0.3)
    contrib.multi_mp_lamb_update(*lists, [3], [0.1], [0.2], out=[half])
    contrib.multi_lamb_update([weight], [grad], [mean], [var], [4], [0.1], [0.2], out=[weight])
    return weight.asnumpy().tolist()
