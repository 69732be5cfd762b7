"""Further convolutions."""

from mxparams.gluon.contrib.cnn.conv_layers import DeformableConvolution, ModulatedDeformableConvolution
