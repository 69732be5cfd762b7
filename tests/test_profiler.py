import json

import pytest

import mxparams as mx
from mxparams import profiler
from mxparams.executor.call import Call


def test_operators_and_tasks_are_timed_only_while_it_runs(tmp_path):
    untouched, x = Call.forward, mx.nd.ones((2, 2))
    x.attach_grad()
    profiler.set_config(profile_all=True, aggregate_stats=True, filename=str(tmp_path / "trace.json"))
    profiler.set_state("run")
    task = profiler.Domain("mine").new_task('a "step"')
    task.start()
    with mx.autograd.record():
        x.exp().exp().backward()
    mx.nd.elemwise_div(x.detach().tostype("csr"), x)
    profiler.pause()
    x.tanh()
    profiler.resume()
    task.stop()
    profiler.dump()
    assert Call.forward is untouched

    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    names = [event["name"] for event in events]
    assert [names.count(name) for name in ("exp", "_backward_exp", "elemwise_div", "tanh", 'a "step"')] == [
        2,
        2,
        1,
        0,
        1,
    ]
    assert json.loads(profiler.dumps(format="json"))["Time"]["operator"]["exp"]["Count"] == 2
    assert "_backward_exp" in profiler.dumps(reset=True)
    assert profiler.dumps() == ""
    with pytest.raises(mx.MXNetError, match="no option 'file'"):
        profiler.set_config(file="x")


def test_a_marker_refuses_an_unknown_scope():
    with pytest.raises(mx.MXNetError, match="scope must be one of .*'everywhere'"):
        mx.profiler.Domain("steps").new_marker("start").mark("everywhere")


def test_a_users_operator_has_its_own_heading():
    class Double(mx.operator.CustomOp):
        def forward(self, is_train, req, in_data, out_data, aux):
            self.assign(out_data[0], req[0], in_data[0] * 2)

    @mx.operator.register("timed_double")
    class DoubleProp(mx.operator.CustomOpProp):
        def create_operator(self, ctx, shapes, dtypes):
            return Double()

    mx.profiler.set_state("run")
    mx.nd.Custom(mx.nd.ones(2), op_type="timed_double")
    mx.profiler.set_state("stop")
    rows = json.loads(mx.profiler.dumps(reset=True, format="json"))["Time"]["Custom Operator"]
    assert {"timed_double::pure_python", "timed_double::_mul_scalar"} <= set(rows)
