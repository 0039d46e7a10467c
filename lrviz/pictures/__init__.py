"""Pictures: scenes as plain data, drawn with matplotlib. Nothing here knows about widgets."""

from lrviz.pictures.stills import bowl_3d, curves, error_map, projection, residuals, weights

__all__ = ["bowl_3d", "curves", "error_map", "projection", "residuals", "weights"]
