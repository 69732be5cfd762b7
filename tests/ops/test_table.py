"""Every declared operator against the table: the same checks for all of them."""

import re

import numpy as np
import pytest

import mxparams as mx
from mxparams._frontend.shape_rules import CLASSIC, NUMPY
from mxparams.ops import registry
from mxparams.ops.options import REQUIRED
from tests.ops import golden_files, running, table

each_operator = pytest.mark.parametrize("name", table.rows())


registry.all_names()  # the aliases of `mx.np` come with its operators


def recorded(name):
    return golden_files.read(table.rows()[name].family)[name]


def is_recorded(name):
    return name in golden_files.read(table.rows()[name].family)


def configured(name, case):
    declaration = registry.lookup(name)
    count = {declaration.count_option: len(case.inputs)} if declaration.count_option else {}
    return declaration.configure(count | case.options)


def has_gradient(declaration):
    return hasattr(declaration, "backward") and declaration.differentiable


def has_outputs(name):
    return all(configured(name, case).output_names for case in table.recorded_cases(name).values())


def test_every_operator_has_cases():
    with_samples = {name for name, row in table.rows().items() if row.samplers}
    declared = {declaration.name for declaration in registry.declarations()}
    # These need a user's code beside their arrays, so MXNet's results for them are in tests/frontend.
    declared -= {"Custom", "_foreach", "_while_loop", "_cond"}
    declared -= {name for name in declared if name.startswith("_sg_")}  # with their subgraphs, in quantized/
    declared -= {
        "_getitem",
        "_setitem",
    }  # MXNet lacks these; tests/ndarray/test_indexing.py has NumPy's results
    assert declared == with_samples == set(table.rows())


@each_operator
def test_declaration_has_mxnets_names_and_defaults(name):
    if all(case.settings.expect for case in table.recorded_cases(name).values()) and not is_recorded(name):
        pytest.skip("MXNet does not have it")
    declaration, golden = registry.lookup(name), recorded(name)
    assert sorted([name, *declaration.aliases]) == golden["names"]
    assert declaration.__doc__
    if not table.rows()[name].documented_signature:
        return
    theirs = {key: kind for key, kind in golden["arguments"] if not re.match("NDArray|Symbol", kind)}
    ours = declaration.schema().options
    assert [key for key in ours if key not in declaration.unlisted] == list(theirs)
    for key, kind in theirs.items():
        if key == "ctx":
            continue  # ours is always the current one
        if default := re.search("default='?(.*?)'?$", kind):
            expected, found = ours[key].parse(default[1]), ours[key].default
            assert found == (pytest.approx(expected) if isinstance(found, float) else expected) or not (
                found or expected
            ), key
        else:
            assert ours[key].default is REQUIRED, key
        for choice in (
            re.findall(r"'(\w+)'", kind.partition("}")[0]) if key != "dtype" and "{" in kind else ()
        ):
            ours[key].parse(choice)
    if not (declaration.schema().variadic or running.is_numpy(name)):  # nobody names the inputs of those
        inputs = [key for key in declaration.schema().inputs if key not in declaration.own_states]
        assert inputs == [key for key, _ in golden["arguments"] if key not in theirs]


@each_operator
def test_values_and_gradients_are_mxnets(name, ctx):
    for label, case in table.recorded_cases(name).items():
        expected = case.settings.expect
        if expected is None:
            golden = recorded(name)["cases"][label]
            assert golden["fingerprint"] == running.fingerprint(case), f"{label} changed: run `make goldens`"
            expected = golden["result"]
        if ctx != mx.cpu() and "rng" in registry.lookup(name).schema().forward_needs:
            case = table.Case(*case.inputs, **case.options).but(**vars(case.settings) | {"random": True})
        running.assert_same(running.run_eagerly(mx, name, case, ctx), expected, case, label)


@pytest.mark.parametrize("name", [name for name in table.rows() if has_outputs(name)])
def test_symbol_agrees_after_a_trip_through_json(name, ctx):
    for label, case in table.recorded_cases(name).items():
        symbol = running.symbol_of(mx, name, case)
        if case.settings.expect is None and table.rows()[name].has_symbol:
            assert running.names_of(symbol) == recorded(name)["cases"][label]["names"], label
        eager = running.run_eagerly(mx, name, case, ctx)
        with mx.np_shape(case.settings.np_shape):
            symbol = mx.sym.load_json(symbol.tojson(remove_amp_cast=False))
            inputs = dict(zip(symbol.list_inputs(), case.inputs))
            if inputs:
                if table.rows()[name].static_shape:
                    shapes = symbol.infer_shape(**{key: x.shape for key, x in inputs.items()})[1]
                    assert shapes == [y.shape for y in eager["outputs"]], label
                dtypes = symbol.infer_type(**{key: x.dtype for key, x in inputs.items()})[1]
                assert dtypes == [np.dtype(y.dtype.name).type for y in eager["outputs"]], label
        running.assert_same(running.run_bound(mx, name, case, ctx, symbol), eager, case, label, exact=True)


@each_operator
def test_inference_copes_with_any_unknown_size(name):
    """With one size or one whole shape hidden, nothing raises and nothing wrong is concluded."""
    for label, case in table.drawn(name, range(2)).items():
        op, outputs = configured(name, case), running.run_eagerly(mx, name, case)["outputs"]
        full, hide = [x.shape for x in case.inputs], mx.ops.shapes.UNKNOWN
        for index, shape in enumerate(full):
            for hidden in [None, *((*shape[:axis], hide, *shape[axis + 1 :]) for axis in range(len(shape)))]:
                for outs in ([None] * len(outputs), [y.shape for y in outputs]):
                    ins = [*full[:index], hidden, *full[index + 1 :]]
                    op.refine_shapes(ins, outs, NUMPY if case.settings.np_shape else CLASSIC)
                    for found, true in zip(outs, outputs):
                        assert found is None or mx.ops.shapes.merge_shapes(found, true.shape) is not None, (
                            label,
                            ins,
                        )


@each_operator
def test_out_receives_the_result_and_results_own_their_memory(name, ctx):
    for label, case in table.recorded_cases(name).items():
        with mx.np_shape(case.settings.np_shape), ctx:
            mx.random.seed(1)
            inputs = running.arrays_of(mx, case)
            outputs = running.listed(running.call_eagerly(mx, name, inputs, case.options))
            expected = [y.asnumpy() for y in outputs]
            before = [x.asnumpy() for x in inputs]
            for output in outputs:
                output[...] = 77
            np.testing.assert_equal([x.asnumpy() for x in inputs], before, err_msg=label)

            mx.random.seed(1)
            out = outputs[0] if len(outputs) == 1 else outputs
            assert (
                running.call_eagerly(mx, name, running.arrays_of(mx, case), case.options | {"out": out})
                is out
            )
            np.testing.assert_equal([y.asnumpy() for y in outputs], expected, err_msg=label)


def smooth_cases(name):
    """Drawn cases in float64, with the inputs that it makes sense to nudge."""
    for label, case in table.drawn(name, range(2 * table.RECORDED_DRAWS)).items():
        op = configured(name, case)
        if not case.settings.smooth or not op.differentiable or op.adds_own_gradient():
            continue
        steered = [key in op.index_inputs + op.aux for key in op.input_names]
        floats = [index for index, array in enumerate(case.inputs) if array.dtype.kind == "f"]
        # Where no gradient is compared with MXNet's, this is the only check.
        wrt = [index for index in running.differentiated(case) or floats if not steered[index]]
        options = case.options | ({"dtype": "float64"} if case.options.get("dtype") else {})
        if wrt and all(x.dtype != "float16" for x in case.inputs):  # those values are too coarse: they tie
            inputs = [x.astype("float64") if x.dtype.kind == "f" else x for x in case.inputs]
            yield label, table.Case(*inputs, **options).but(**vars(case.settings) | {"wrt": wrt})


def assert_gradient_matches_differences(scalar_of, case, label):
    """`scalar_of(inputs)` is recorded. Its gradient must predict its change along a random direction."""
    step, rng = 1e-6, np.random.RandomState(0)

    def evaluate(values):
        inputs = [mx.nd.array(x, dtype=x.dtype) for x in values]
        for index in case.settings.wrt:
            inputs[index].attach_grad()
        mx.random.seed(3)
        with mx.autograd.record(train_mode=case.settings.train):
            return inputs, scalar_of(inputs) + 0 * inputs[case.settings.wrt[0]].sum().astype("float64")

    with mx.np_shape(case.settings.np_shape):
        inputs, scalar = evaluate(case.inputs)
        scalar.backward()
        for index in case.settings.wrt:
            direction = rng.uniform(-1, 1, case.inputs[index].shape)
            ends = [
                float(
                    evaluate(
                        [x + sign * step * direction if i == index else x for i, x in enumerate(case.inputs)]
                    )[1]
                )
                for sign in (1, -1)
            ]
            predicted = (inputs[index].grad.asnumpy() * direction).sum()
            assert predicted == pytest.approx((ends[0] - ends[1]) / (2 * step), 1e-4, 1e-5), (
                label,
                index,
                case,
            )


def weighted_sum(arrays):
    weights = running.head_gradients(mx, arrays)
    return sum((y * w).astype("float64").sum() for y, w in zip(arrays, weights))


NO_DIFFERENCES = {
    "a loss, whose gradient is not that of its output": """MakeLoss make_loss SoftmaxOutput SVMOutput
        LinearRegressionOutput LogisticRegressionOutput MAERegressionOutput IdentityAttachKLSparseReg""",
    "its gradient is another on purpose": "_contrib_gradientmultiplier _contrib_round_ste _contrib_sign_ste",
    "it passes the gradient on, as MXNet": """_contrib_box_nms _image_adjust_lighting _image_random_brightness
        _image_random_color_jitter _image_random_contrast _image_random_hue _image_random_lighting
        _image_random_saturation""",
    "it needs symmetric steps, which tensor/test_gradients.py takes": """_linalg_potrf _linalg_syevd
        _npi_cholesky""",
    "its output is float32, too coarse for differences": """_image_to_tensor _npi_exponential _npi_gumbel
        _npi_logistic _npi_normal _npi_normal_n _npi_pareto _npi_rayleigh _npi_weibull""",
    "its gradient raises": "_image_resize",
}
EXCUSED = " ".join(NO_DIFFERENCES.values()).split()


@pytest.mark.parametrize(
    "name",
    [name for name in table.rows() if has_gradient(registry.lookup(name)) and name not in EXCUSED],
)
def test_gradients_match_differences(name):
    cases = list(smooth_cases(name))
    assert cases
    for label, case in cases:

        def first_order(inputs, case=case):
            return weighted_sum(running.listed(running.call_eagerly(mx, name, inputs, case.options)))

        def second_order(inputs, case=case):
            outputs = running.listed(running.call_eagerly(mx, name, inputs, case.options))
            curved = weighted_sum([y * y for y in outputs])  # so that even a linear operator has one
            variables = [inputs[index] for index in case.settings.wrt]
            return weighted_sum(mx.autograd.grad(curved, variables, create_graph=True))

        assert_gradient_matches_differences(first_order, case, label)
        if registry.lookup(name).higher_order:
            assert_gradient_matches_differences(second_order, case, f"second order of {label}")


@each_operator
def test_bad_arguments_are_refused_by_name(name):
    declaration, row = registry.lookup(name), table.rows()[name]
    good = next(iter(table.recorded_cases(name).values()))
    refusals = list(row.refusals)
    for key, option in declaration.schema().options.items():
        if option.annotation is not str:
            refusals.append((table.Case(*good.inputs, **good.options | {key: "nonsense"}), (key, "nonsense")))
    if declaration.schema().options:
        refusals.append((table.Case(*good.inputs, **good.options, no_such=1), ("no_such",)))
    for case, words in refusals:
        with pytest.raises(mx.MXNetError) as raised, mx.np_shape(case.settings.np_shape):
            running.call_eagerly(mx, name, running.arrays_of(mx, case), case.options)
        assert all(word in str(raised.value) for word in (name, *words)), (case, raised.value)
    if good.inputs:
        with pytest.raises(mx.MXNetError, match=name):
            running.function(mx.nd, name)(good.inputs[0], **good.options)
