"""`gluon.data`: data sets, the orders to read them in, and loading them in batches."""

from typing import TYPE_CHECKING

from mxparams import _lazy
from mxparams.gluon.data.dataloader import DataLoader
from mxparams.gluon.data.dataset import ArrayDataset, Dataset, RecordFileDataset, SimpleDataset
from mxparams.gluon.data.sampler import BatchSampler, FilterSampler, RandomSampler, Sampler, SequentialSampler

if TYPE_CHECKING:
    from mxparams.gluon.data import vision

__getattr__, __dir__ = _lazy.attach(__name__)
