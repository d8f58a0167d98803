"""The textbook's data sets, and the one reader of people's own files.

`reader.py` tells the whole story: open the file as a grid of cells (`grid.py`), find the table in
it (`layout.py`), give each column its type (`cells.py`), and refuse totals (`summaries.py`).
"""

from econkit.data.delimited import decode
from econkit.data.reader import read, read_cells
from econkit.data.textbook import Codebook, codebook, load

__all__ = ["Codebook", "codebook", "decode", "load", "read", "read_cells"]
