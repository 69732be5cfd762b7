"""The two version numbers: ours, and that of the MXNet we stand in for."""

VERSION = "0.1.0"
MXNET_VERSION = "1.9.1"
