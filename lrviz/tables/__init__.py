"""From a table as someone saved it to the X and y of a regression."""

from lrviz.tables.columns import Survey, survey
from lrviz.tables.features import prepare
from lrviz.tables.reading import read_table

__all__ = ["Survey", "prepare", "read_table", "survey"]
