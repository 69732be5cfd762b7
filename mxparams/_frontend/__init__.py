"""What `mx.nd` and `mx.sym` have in common, written once."""

from mxparams._frontend import shape_rules
from mxparams.ops import registry as _registry

_registry.OUTSIDE_MODULES.extend(["mxparams.executor.control_flow", "mxparams.operator.custom"])
