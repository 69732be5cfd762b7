import numpy as np
import pytest

from mxparams.ops.random.generator import HostGenerator


def draws(generator, size):
    return [
        generator.uniform((size,), np.float32),
        generator.normal((size,), np.float64),
        generator.serial_uniform((3,)),
        generator.state.gamma(2, size=3),
    ]


@pytest.mark.parametrize("before", [0, 5, 700])
def test_a_generator_goes_on_from_its_position_and_reading_that_changes_nothing(before):
    straight, asked, resumed = HostGenerator(3), HostGenerator(3), HostGenerator(9)
    for generator in (straight, asked) if before else ():
        draws(generator, before)
    draws(resumed, 2000)
    resumed.set_position(asked.get_position())
    for _ in range(12):  # far enough to use up what was read ahead
        for expected, *others in zip(*(draws(generator, 1000) for generator in (straight, asked, resumed))):
            assert all(np.array_equal(expected, other) for other in others)
