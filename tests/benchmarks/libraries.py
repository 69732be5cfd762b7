"""`make bench-libraries`: times published libraries' own models beside MXNet, and prints Markdown.

Each workload imports its library, since this file also runs as the driver, where there is no `mxnet`.
"""

import argparse
import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

from tests.benchmarks.measure import workload


def seeded_mxnet():
    import mxnet as mx
    import numpy as np

    np.random.seed(0)  # GluonTS draws its windows from this
    mx.random.seed(0)
    return mx


def finished(mx, work):
    """A step that waits for MXNet's engine."""
    return lambda: (work(), mx.nd.waitall())


@workload
def deepar_epoch_train(rng):
    """GluonTS builds a DeepAR of its default sizes, and trains it for an epoch of 50 batches."""
    import numpy as np
    from gluonts.dataset.common import ListDataset
    from gluonts.env import env
    from gluonts.mx import DeepAREstimator, Trainer
    from gluonts.mx.trainer.callback import TrainingHistory

    mx = seeded_mxnet()
    series = 10 + 3 * np.sin(np.arange(700) * np.pi / 12 + rng.rand(50, 1)) + rng.randn(50, 700)
    data, history = ListDataset([dict(start="2020-01-01", target=y) for y in series], "h"), TrainingHistory()
    trainer = Trainer(epochs=1, callbacks=[history])
    estimator = DeepAREstimator("h", prediction_length=24, trainer=trainer)

    def step():
        with env._let(use_tqdm=False):
            estimator.train(data)

    return finished(mx, step), lambda: float(history.loss_history[-1])


@workload
def bert_predict(rng):
    """GluonNLP's BERT-base on one sentence of 128 tokens."""
    import gluonnlp as nlp

    from tests.benchmarks.workloads import digest, labels

    mx = seeded_mxnet()
    encoder = nlp.model.BERTEncoder(num_layers=12, units=768, hidden_size=3072, max_length=512, num_heads=12)
    body = nlp.model.BERTModel(encoder, 30522, 2, 768, 768, use_decoder=False, use_classifier=False)
    net = nlp.model.BERTClassifier(body, 3)
    net.initialize(mx.init.Normal(0.02))
    net.hybridize(static_alloc=True)
    batch = labels(rng, (1, 128), 30522), labels(rng, (1, 128), 2), mx.nd.array([120])
    return finished(mx, lambda: net(*batch)), lambda: digest(net(*batch))


@workload
def sockeye_update_train(rng):
    """An update of Sockeye's transformer, with two layers of width 256, on 32 sentences of 24 words."""
    from sockeye import train, training

    from tests.benchmarks.workloads import digest

    mx, folder = seeded_mxnet(), Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    text = folder / "text"
    text.write_text("".join(" ".join(map(str, row)) + "\n" for row in rng.randint(4000, size=(400, 24))))
    options = """--use-cpu --quiet --seed 1 --num-layers 2 --num-embed 256 --transformer-model-size 256
        --transformer-feed-forward-num-hidden 1024 --batch-type sentence --batch-size 32 --no-bucketing
        --max-seq-len 24 --max-updates 1 --decode-and-evaluate 0""".split()
    files = [word for flag in ("-s", "-t", "-vs", "-vt") for word in (flag, str(text))]
    with (
        mock.patch.object(sys, "argv", ["train", *options, *files, "-o", str(folder / "model")]),
        mock.patch.object(training.GluonEarlyStoppingTrainer, "fit", autospec=True) as fit,
    ):
        train.main()  # it builds the model and the batches, and hands them to `fit`
    (trainer,), batch = fit.call_args.args, next(fit.call_args.kwargs["train_iter"])
    trainer.state = training.TrainState("perplexity")
    weights = [param for name, param in sorted(trainer.model.collect_params().items()) if "weight" in name]
    return finished(mx, lambda: trainer._step(batch)), lambda: digest(*(param.data() for param in weights))


def main():
    from tests.benchmarks import compare

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only the rows whose labels have one of these")
    parser.add_argument("--mxnet", required=True, help="a Python that has real MXNet")
    parser.add_argument("--old-numpy", required=True, help="a folder that holds NumPy 1.26, for Sockeye")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--rounds", type=int, default=5, help="turns for each side")
    args = parser.parse_args()
    bench = compare.Bench(args)
    measured, path = bench.measured, os.pathsep.join([args.old_numpy, os.environ.get("PYTHONPATH", "")])

    def with_its_numpy(name, sides, threads):
        if name.startswith("sockeye"):
            sides[compare.BEST] = sides[compare.BEST].plus(PYTHONPATH=path)
        return measured(name, sides, threads)

    bench.measured = with_its_numpy
    for count in args.threads:
        bench.against_peers(
            f"Libraries, on {compare.threads_text(count)}", "libraries", count, [compare.BEST]
        )
    return int(bench.faults > 0)


if __name__ == "__main__":
    sys.exit(main())
