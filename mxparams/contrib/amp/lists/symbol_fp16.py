"""MXNet's choice of precision for each operator that mxparams has. Scripts may edit these before `init`."""

from mxparams.ops import registry

FP16_FUNCS = "Convolution Deconvolution FullyConnected RNN".split()

FP32_FUNCS = """
    arccos arcsin arctanh argsort broadcast_hypot broadcast_power _contrib_count_sketch _contrib_ctc_loss
    _contrib_CTCLoss _contrib_DeformableConvolution _contrib_DeformablePSROIPooling _contrib_fft
    _contrib_hawkesll _contrib_MultiBoxDetection _contrib_MultiBoxPrior _contrib_MultiBoxTarget
    _contrib_SyncBatchNorm Convolution_v1 cosh ctc_loss CTCLoss erfinv exp expm1 gamma gammaln GroupNorm
    _Hypot _hypot _hypot_scalar _HypotScalar IdentityAttachKLSparseReg InstanceNorm khatri_rao
    L2Normalization LayerNorm _linalg_det linalg_det _linalg_extractdiag linalg_extractdiag
    _linalg_extracttrian linalg_extracttrian _linalg_gelqf linalg_gelqf _linalg_gemm linalg_gemm
    _linalg_gemm2 linalg_gemm2 _linalg_inverse linalg_inverse _linalg_makediag linalg_makediag
    _linalg_maketrian linalg_maketrian _linalg_potrf linalg_potrf _linalg_potri linalg_potri _linalg_slogdet
    linalg_slogdet _linalg_sumlogdiag linalg_sumlogdiag _linalg_syevd _linalg_syrk linalg_syrk _linalg_trmm
    linalg_trmm _linalg_trsm linalg_trsm LinearRegressionOutput log log10 log1p log2 log_softmax
    LogisticRegressionOutput LRN MAERegressionOutput make_loss MakeLoss mean moments nanprod nansum norm
    _Power _power _power_scalar _PowerScalar prod rcbrt _rdiv_scalar _RDivScalar reciprocal _rpower_scalar
    _RPowerScalar rsqrt sinh smooth_l1 Softmax softmax softmax_cross_entropy SoftmaxActivation SoftmaxOutput
    softmin _sparse_arccos _sparse_arcsin _sparse_arctanh _sparse_cosh _sparse_exp _sparse_expm1
    _sparse_gamma _sparse_gammaln _sparse_LinearRegressionOutput _sparse_log _sparse_log10 _sparse_log1p
    _sparse_log2 _sparse_LogisticRegressionOutput _sparse_MAERegressionOutput _sparse_make_loss _sparse_mean
    _sparse_norm _sparse_rsqrt _sparse_square _sparse_tan square _square_sum sum sum_axis SVMOutput tan topk
""".split()

CONDITIONAL_FP32_FUNCS = [
    ("Activation", "act_type", ["softrelu"]),
    ("LeakyReLU", "act_type", ["elu", "selu"]),
]

WIDEST_TYPE_CASTS = """
    add_n batch_dot broadcast_add broadcast_div broadcast_equal broadcast_greater broadcast_greater_equal
    broadcast_lesser broadcast_lesser_equal broadcast_logical_and broadcast_logical_or broadcast_logical_xor
    broadcast_maximum broadcast_minimum broadcast_minus broadcast_mod broadcast_mul broadcast_not_equal
    broadcast_plus broadcast_sub Concat concat _contrib_box_iou _contrib_box_nms
    _contrib_box_non_maximum_suppression _contrib_interleaved_matmul_encdec_qk
    _contrib_interleaved_matmul_encdec_valatt _contrib_interleaved_matmul_selfatt_qk
    _contrib_interleaved_matmul_selfatt_valatt _contrib_MultiProposal _contrib_Proposal
    _contrib_PSROIPooling _contrib_ROIAlign Correlation _Div _div dot ElementWiseSum elemwise_add
    elemwise_div elemwise_mul elemwise_sub _Equal _equal _Greater _greater _Greater_Equal _greater_equal
    _Lesser _lesser _Lesser_Equal _lesser_equal _Logical_And _logical_and _Logical_Or _logical_or
    _Logical_Xor _logical_xor _Maximum _maximum _Minimum _minimum _Minus _minus _Mod _mod _Mul _mul
    _Not_Equal _not_equal _Plus _plus _random_pdf_dirichlet random_pdf_dirichlet _random_pdf_exponential
    random_pdf_exponential _random_pdf_gamma random_pdf_gamma _random_pdf_generalized_negative_binomial
    random_pdf_generalized_negative_binomial _random_pdf_negative_binomial random_pdf_negative_binomial
    _random_pdf_normal random_pdf_normal _random_pdf_poisson random_pdf_poisson _random_pdf_uniform
    random_pdf_uniform _scatter_elemwise_div _sparse_add_n _sparse_broadcast_add _sparse_broadcast_div
    _sparse_broadcast_minus _sparse_broadcast_mul _sparse_broadcast_plus _sparse_broadcast_sub _sparse_dot
    _sparse_ElementWiseSum _sparse_elemwise_add _sparse_elemwise_div _sparse_elemwise_mul
    _sparse_elemwise_sub _sparse_sum _sparse_where stack _sub where
""".split()

LOSS_OUTPUT_FUNCTIONS = [
    "SoftmaxOutput",
    *(f"{kind}RegressionOutput" for kind in ("Linear", "Logistic", "MAE")),
]

_listed = {*FP16_FUNCS, *FP32_FUNCS, *WIDEST_TYPE_CASTS, *(name for name, _, _ in CONDITIONAL_FP32_FUNCS)}
FP16_FP32_FUNCS = sorted(registry.all_names().keys() - _listed)
