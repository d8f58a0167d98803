"""Arrays in, arrays out: every formula of the course, for one sample or a stack of them.

Start with `solve.py` (least squares), then `variance.py` (standard errors) and `inference.py`.
`arrays.py`, `gradients.py`, `precision.py`, `qr.py`, `rank.py` and `refinement.py` save memory and
digits: there is no econometrics in them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
