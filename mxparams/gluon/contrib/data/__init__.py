"""Further samplers and data sets."""

from mxparams.gluon.contrib.data import sampler, text
from mxparams.gluon.contrib.data.sampler import IntervalSampler
