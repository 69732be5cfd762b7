"""Helpers for testing code that uses mxparams, under the names of `mxnet.test_utils`."""

from mxparams import _absent
from mxparams.context import current_context as default_context
from mxparams.context import set_default_context
from mxparams.test_utils.comparing import (
    almost_equal,
    assert_allclose,
    assert_almost_equal,
    assert_almost_equal_ignore_nan,
    assert_almost_equal_with_err,
    compare_ndarray_tuple,
    default_atols,
    default_dtype,
    default_numeric_eps,
    default_rtols,
    effective_dtype,
    get_atol,
    get_rtol,
    get_tolerance,
    get_tols,
    same,
    same_array,
    same_symbol_structure,
)
from mxparams.test_utils.datasets import (
    download,
    get_bz2_data,
    get_cifar10,
    get_mnist,
    get_mnist_iterator,
    get_mnist_ubyte,
    get_zip_data,
)
from mxparams.test_utils.distributions import (
    chi_square_check,
    gen_buckets_probs_with_ppf,
    mean_check,
    var_check,
    verify_generator,
)
from mxparams.test_utils.graph_checks import (
    check_consistency,
    check_numeric_gradient,
    check_symbolic_backward,
    check_symbolic_forward,
    simple_forward,
)
from mxparams.test_utils.numpy_checks import (
    check_gluon_hybridize_consistency,
    has_tvm_ops,
    is_op_runnable,
    new_matrix_with_real_eigvals_nd,
    new_sym_matrix_with_real_eigvals_nd,
)
from mxparams.test_utils.optimizer_checks import compare_optimizer
from mxparams.test_utils.references import assign_each, assign_each2, collapse_sum_like, np_reduce
from mxparams.test_utils.samples import (
    create_sparse_array,
    create_sparse_array_zd,
    rand_ndarray,
    rand_shape_2d,
    rand_shape_3d,
    rand_shape_nd,
    rand_sparse_ndarray,
    random_arrays,
    random_sample,
    random_uniform_arrays,
)
from mxparams.test_utils.scaffolding import (
    DummyIter,
    assert_exception,
    discard_stderr,
    environment,
    is_aarch64_run,
    list_gpus,
    retry,
)
from mxparams.util import use_np

__getattr__ = _absent.explaining(__name__)
