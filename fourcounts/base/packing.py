"""A long list of small whole numbers as a short text, for files that users commit."""

import base64
import zlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

_STORED_AS = "<u2"
LARGEST = 2**16 - 1


def pack(numbers: "ArrayLike") -> str:
    import numpy as np

    return base64.b64encode(zlib.compress(np.asarray(numbers, _STORED_AS).tobytes())).decode()


def unpack(text: str) -> "NDArray[np.uint16]":
    import numpy as np

    return np.frombuffer(zlib.decompress(base64.b64decode(text)), _STORED_AS)
