"""Problem sets for nbgrader: `python -m editions.homework OUT --seed N`."""
