"""`python -m editions.notebooks` writes notebooks/zh/, and lists what is left to do by hand."""

import sys

from editions.notebooks.lesson import translations

sys.exit("\n".join(task for lesson in translations() for task in lesson.update()) or None)
