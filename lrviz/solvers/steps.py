"""The update θ ← θ − α (1/B) Xᵀ(Xθ − y), taken many times over, quickly.

Each function returns θ after every step, equal to the plain loop's to rounding.
"""

from itertools import pairwise

import numpy as np

from lrviz.solvers.bowl import Bowl
from lrviz.solvers.inputs import Array, Indices

BLOCK = 64  # rows to a triangular solve: fewer means more Python, more means more arithmetic


def batch_steps(bowl: Bowl, theta: Array, rates: Array) -> Array:
    """One step on all the data for each rate. XᵀX is known, so no step reads the data."""
    root = bowl.root
    targets = root @ bowl.bottom
    path = np.empty((len(rates), len(theta)))
    for step, rate in enumerate(rates.tolist()):
        path[step] = theta = theta - rate * (root.dot(theta) - targets).dot(root)
    return path


def mini_batch_steps(X: Array, y: Array, theta: Array, batches: Indices, rates: Array) -> Array:
    """One step for each row of `batches`, which lists rows of X, at `rates` (α/B for each).

    A step changes a later row's residual by −rate · (its xᵀ the earlier x) · the earlier
    residual. So the residuals r that a block of consecutive steps will meet solve the triangular
    system (I + earlier(X Xᵀ) · rate) r = Xθ − y, and a block costs one solve instead of a loop.
    """
    # Imported here because SciPy takes longer to load than all the rest of the package.
    from scipy.linalg.blas import dgemv, dsyrk, dtrsv

    steps, size = batches.shape
    per_block = max(BLOCK // size, 1) if size <= BLOCK // 4 else 1
    blocks, rows = -(-steps // per_block), per_block * size
    # np.resize fills the last block with repeats, whose steps are cut off at the end.
    picked = np.resize(batches, (blocks, rows))
    Xs, ys = X.take(picked, axis=0), y.take(picked)
    rate = float(rates[0])
    if (rates != rate).any():  # a step at any rate is a step at rate 1 on rows scaled by its root
        roots = np.sqrt(np.resize(rates, (blocks, per_block))).repeat(size, axis=1)
        Xs, ys, rate = Xs * roots[:, :, None], ys * roots, 1.0
    if per_block > 1:
        batch_of = np.arange(rows) // size
        earlier = (batch_of[:, None] > batch_of).astype(float).T
        coupling = np.zeros((rows, rows), order="F")

    starts = [theta]
    # BLAS reads columns first, hence the transposes. It overwrites r, which starts as y.
    for block, r in zip(Xs.transpose(0, 2, 1), ys, strict=True):
        dgemv(1.0, block, theta, -1.0, r, 0, 1, 0, 1, 1, 1)
        if per_block > 1:
            dsyrk(rate, block, 0.0, coupling, 1, 0, 1)
            if size > 1:
                coupling *= earlier
            dtrsv(coupling, r, 1, 0, 0, 1, 1, 1)
        theta = dgemv(-rate, block, r, 1.0, theta)
        starts.append(theta)

    corners = np.array(starts)
    if per_block == 1:
        return corners[1:]
    # Fill in the steps between the corners, for all blocks at once: cumsum takes thrice as long.
    path = np.multiply(Xs.transpose(1, 2, 0), -rate * ys.T[:, None], order="C")
    if size > 1:
        path = path.reshape(per_block, size, -1, blocks).sum(axis=1)
    path[0] += corners[:-1].T
    for before, after in pairwise(path):
        after += before
    return np.asarray(path.transpose(1, 2, 0).reshape(len(theta), -1).T[:steps])


def batches_of(m: int, size: int, epochs: int, rng: np.random.Generator | None) -> Indices:
    """The batches of several epochs, one to a row. Row number m pads a short last batch."""
    order = np.full((epochs, -(-m // size) * size), m)
    order[:, :m] = np.arange(m)
    if rng is not None:
        rng.permuted(order[:, :m], axis=1, out=order[:, :m])  # rng.permutation(m) for each epoch
    return order.reshape(-1, size)
