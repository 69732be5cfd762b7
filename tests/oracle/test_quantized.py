"""Networks that real MXNet has quantized give its outputs."""

from pathlib import Path

import pytest

from tests.ops.quantized import stored


@pytest.mark.parametrize("network", ["lenet", "resnet18", "mobilenet"])
def test_each_mode(network, run_mxnet, tmp_path):
    run_mxnet(Path(__file__).with_name("quantized_runs.py"), network, tmp_path)
    assert sum("fused" in Path(prefix).name for prefix in stored.prefixes(tmp_path)) == 7
    for prefix in stored.prefixes(tmp_path):
        stored.assert_is_mxnets(prefix, stored.predict(*stored.bound(prefix)), steps=3)
