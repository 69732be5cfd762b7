"""Records MXNet's pickles of the objects in `pickled.py`. Run with MXNet's Python."""

from pathlib import Path

from tests.porting import pickled

if __name__ == "__main__":
    pickled.write(Path(__file__).with_name("pickled_by_mxnet.gz"))
