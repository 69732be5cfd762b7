"""The flat labels of pictures for detection, as `.lst` and `.rec` files hold them."""

import numpy as np

from mxparams.ops.errors import require


def split_label(label: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A label's header, and a row for each of its objects whose box has a width and a height.

    The header starts with its own length and that of a row. A row starts with the class, then the
    left, top, right and bottom edges as shares of the picture.
    """
    start, width = label[:2].tolist() if label.size >= 2 else (0, 0)
    require(
        2 <= start <= label.size and 5 <= width < np.inf and (label.size - int(start)) % int(width) == 0,
        "its label must be the header's length (2 or more), an object's length (5 or more), the rest of the "
        f"header and whole objects, but it has {label.size} values and starts with {label[:2].tolist()}",
    )
    objects = label[int(start) :].reshape(-1, int(width))
    return label[: int(start)], objects[(objects[:, 3:5] > objects[:, 1:3]).all(axis=1)]
