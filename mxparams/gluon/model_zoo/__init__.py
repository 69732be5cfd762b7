"""Well-known networks, and their trained weights."""

from mxparams.gluon.model_zoo import model_store, vision
