"""Run one section of the book on whichever `mxnet` there is, and write down its arrays after each cell.

Downloads get small stand-ins, and training stops after two epochs. Arguments: the book, the section, a file.
"""

import ast
import contextlib
import json
import random
import re
import sys
import tempfile
import types
import zipfile
from pathlib import Path

import mxnet as mx
import numpy as np

from tests.scores import harness

SECONDS, SAMPLE_SIZE = 600, 200
# Words that cells look up, and then made-up ones.
WORDS = "go home i lost he's calm i'm it has chip the a time and of in to was".split()
WORDS += [a + b + c for a in "bdkmst" for b in "aeiou" for c in "lnrx"]


def shorten(code):
    """Two epochs at most, and no dropout inside fused RNN layers, whose masks differ from MXNet's."""
    code = re.sub(r"\brange\(([\w.]*_epochs)\):", r"range(min(\1, 2)):", code)
    return re.sub(r"(\brnn\.\w+\(.*dropout=)dropout", r"\g<1>0", code)


def read_cells(markdown):
    for code in re.findall(r"^```\{\.python.*?\n(.*?)^```", markdown, re.DOTALL | re.MULTILINE):
        if re.search(r"^(%%|#@)tab .*(mxnet|all)", code, re.MULTILINE):
            yield ast.parse(shorten(re.sub(r"^[%!].*", "", code, flags=re.MULTILINE)))


def write_data_set(path):
    """Random text in the layout of the data set that has this file name."""
    rng, weights = random.Random(0), [1 / (9 + rank) for rank in range(len(WORDS))]

    def text(most_words, end=""):
        return " ".join(rng.choices(WORDS, weights, k=rng.randint(2, most_words))) + end

    def paragraph():
        return "".join(text(9, " . ") for _ in range(4))

    member, count, make_line = {
        "timemachine.txt": (None, 420, lambda: text(12)),
        "airfoil_self_noise.dat": (None, 400, lambda: "\t".join(str(rng.random()) for _ in range(6))),
        "fra-eng.zip": ("fra-eng/fra.txt", 560, lambda: text(5, ".\t") + text(6, "!")),
        "ptb.zip": ("ptb/ptb.train.txt", 1500, lambda: text(40)),
        "wikitext-2-v1.zip": ("wikitext-2/wiki.train.tokens", 12, paragraph),
    }[path.name]
    content = "\n".join(make_line() for _ in range(count))
    path.parent.mkdir(exist_ok=True)
    if member:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(member, content)
    else:
        path.write_text(content)
    return str(path)


def make_images(train=True):
    labels = np.arange(12, dtype="int32") % 10
    pixels = np.random.RandomState(train).randint(0, 160, (12, 28, 28, 1)) + 10 * labels.reshape(-1, 1, 1, 1)
    return mx.gluon.data.ArrayDataset(mx.np.array(pixels, dtype="uint8"), labels)


def new_module(name):
    return sys.modules.setdefault(name, types.ModuleType(name))


def load_library(book, plotted):
    """Import the book's `d2l.mxnet`, with the stand-ins. What it plots is added to `plotted`."""
    d2l = new_module("d2l").mxnet = new_module("d2l.mxnet")
    source = book / "d2l/mxnet.py"
    exec(compile(shorten(source.read_text()), source, "exec"), vars(d2l))
    add_to_plot = d2l.Animator.add

    def add(animator, x, y):
        add_to_plot(animator, x, y)
        plotted.extend(float(curve[-1]) for curve in animator.Y if curve)

    def download(url, folder="../data", sha1_hash=None):
        return write_data_set(Path(folder, Path(d2l.DATA_HUB.get(url, [url])[0]).name))

    d2l.Animator.add, d2l.download = add, download
    d2l.ProgressBoard.draw = lambda board, x, y, *args, **kwargs: plotted.append(float(y))
    d2l.backend_inline.set_matplotlib_formats = lambda *formats: None
    d2l.try_all_gpus = lambda: [mx.cpu()]
    mx.gluon.data.vision.FashionMNIST = make_images


def find_arrays(name, value, depth=3):
    """Each array within reach of `value`: its name, with its kind and a sample of its values."""
    if isinstance(value, mx.nd.NDArray | mx.np.ndarray):
        flat, family = value.asnumpy().ravel(), "np" if isinstance(value, mx.np.ndarray) else "nd"
        sample = flat[np.linspace(0, flat.size - 1, min(flat.size, SAMPLE_SIZE)).astype(int)]
        kind = f"{family} {np.dtype(value.dtype)} {tuple(map(int, value.shape))}"
        yield name, (kind, sample.astype(float).tolist())
    elif isinstance(value, mx.gluon.Block):
        for key, parameter in mx.gluon.Block.collect_params(value).items():
            with contextlib.suppress(RuntimeError, mx.base.MXNetError):  # not initialized yet
                yield from find_arrays(f"{name}.{key}", parameter.data())
        for key, item in vars(value).items():
            if not key.startswith("_") and not isinstance(item, mx.gluon.Block):
                yield from find_arrays(f"{name}.{key}", item, 1)
    elif depth and isinstance(value, list | tuple | dict):
        for key, item in list(value.items() if isinstance(value, dict) else enumerate(value))[:12]:
            yield from find_arrays(f"{name}[{key}]", item, depth - 1)


def run_cell(cell, label, variables):
    """As in a notebook, the result is the value of a last line that is an expression."""
    last = cell.body.pop().value if cell.body and isinstance(cell.body[-1], ast.Expr) else None
    exec(compile(cell, label, "exec"), variables)
    return last and eval(compile(ast.Expression(last), label, "eval"), variables)


def run_section(book, name):
    arrays, plotted = {}, []
    load_library(book, plotted)
    variables = vars(new_module("section"))
    variables["tab"] = types.SimpleNamespace(selected=lambda *tabs: "mxnet" in tabs)
    for generator in (random, np.random, mx.random):
        generator.seed(1)
    for number, cell in enumerate(read_cells((book / f"chapter_{name}.md").read_text()), 1):
        label = f"cell {number}"
        result = run_cell(cell, label, variables)
        for key, value in [("result", result), *variables.items()]:
            if key != "__builtins__":
                arrays.update(find_arrays(f"{label}: {key}", value))
        if plotted:
            arrays[f"{label}: the plot"] = f"{len(plotted)} points", plotted.copy()
            plotted.clear()
    return arrays


def main(book, name, reply):
    with tempfile.TemporaryDirectory() as scratch:  # cells read ../img and write ../data
        Path(scratch, "img").symlink_to(Path(book, "img"))
        Path(scratch, "chapter").mkdir()
        with contextlib.chdir(Path(scratch, "chapter")):
            outcome = harness.run_forked(run_section, Path(book), name, seconds=SECONDS)
    Path(reply).write_text(json.dumps(outcome))


if __name__ == "__main__":
    main(*sys.argv[1:])
