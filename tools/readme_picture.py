"""Redraw the README's picture. Usage: python tools/readme_picture.py"""

from pathlib import Path

import lrviz

figure = lrviz.explore.descent(*lrviz.datasets.noisy_line(), epochs=2)
figure.set(learning_rate=0.1, batch_size=8)
figure.save(Path(__file__).parent.parent / "docs" / "descent.gif")
