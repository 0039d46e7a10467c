"""The mathematics: NumPy only, with no plotting, widgets or tables."""
