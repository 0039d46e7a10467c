"""Pictures: scenes as plain data, drawn with matplotlib. Nothing here knows about widgets."""

from lrviz.pictures.bowls import bowl_3d, bowl_axes
from lrviz.pictures.california import error_map
from lrviz.pictures.stills import curves, projection, residuals, weights

__all__ = ["bowl_3d", "bowl_axes", "curves", "error_map", "projection", "residuals", "weights"]
