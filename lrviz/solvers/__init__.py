"""The mathematics: NumPy and SciPy only, with no plotting, widgets or tables."""
