"""The update v ← βv + g, θ ← θ − αv with g = (1/B) Xᵀ(Xθ − y), taken many times over, quickly.

A batch is some rows of [1, X, y], and a state is [θ, −1], followed by v if there is momentum.
So a batch times [θ, −1] is its residuals, and a step is a linear map of the state.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from lrviz.solvers.bowl import Bowl
from lrviz.solvers.inputs import Array, Indices

MOST_WORK = 3000  # multiplications that take as long as Python needs to start one step


def batch_steps(bowl: Bowl, theta: Array, rates: Array) -> Array:
    """θ after one step on all the data for each rate."""
    rows = bowl.as_rows()
    batches = np.broadcast_to(np.arange(len(rows)), (len(rates), len(rows)))
    states = take_steps(rows, np.append(theta, -1.0), batches, np.ones(len(rates)), rates)
    return states[:, :-1]


def take_steps(
    rows: Array, state: Array, batches: Indices, sizes: Array, rates: Array, momentum: float = 0.0
) -> Array:
    """The state after each step. Step t reads rows[batches[t]], with B = sizes[t], α = rates[t].

    Python is slow to start a step, so the run is cut into blocks that take their steps side by
    side. A block's start is not known yet, but the block is a linear map, and walking the identity
    matrix through it gives that map. Chain the maps to find the starts, then walk from those.
    """
    (steps, size), n = batches.shape, len(state)
    if steps > 32 and n * (n + size * rows.shape[1]) < MOST_WORK:
        length = math.isqrt(steps // 16) + 1
        blocks = -(-steps // length)
        # The last axis counts blocks. The last block is filled up with repeats, cut off below.
        order = np.minimum(np.arange(blocks * length), steps - 1).reshape(blocks, length).T
        picked = rows.take(batches.take(order, axis=0), axis=0).transpose(0, 2, 3, 1).copy()
        plan = picked, sizes.take(order), rates.take(order), momentum, _gradients
        *_, maps = _walk(np.eye(n)[:, :, None].repeat(blocks, axis=2), *plan)
        if np.isfinite(maps).all():  # a map can overflow where the state itself does not
            starts = [state]
            for block in maps.transpose(2, 0, 1)[:-1].copy():
                starts.append(block.dot(starts[-1]))
            path = np.empty((n, blocks, length))
            for step, reached in enumerate(_walk(np.array(starts).T[:, None].copy(), *plan)):
                path[:, :, step] = reached[:, 0]
            return path.reshape(n, -1).T[:steps]
    # Few steps, or steps so large that arithmetic is most of their cost: one at a time.
    walk = _walk(state.copy(), rows.take(batches, axis=0), sizes, rates, momentum, _gradient)
    return np.fromiter(walk, np.dtype((float, (n,))), steps)


def _walk(
    state: Array,
    batches: Array,
    sizes: Array,
    rates: Array,
    momentum: float,
    gradient: Callable[[Array, Array, Array], Array],
) -> Iterator[Array]:
    """The textbook loop. It changes `state` in place, and yields it after each step."""
    width = batches.shape[2]
    theta, model, velocity = state[: width - 1], state[:width], state[width:]
    if momentum:
        for batch, share, rate in zip(batches, 1 / sizes, rates, strict=True):
            velocity *= momentum
            velocity += gradient(batch, model, share)
            theta -= rate * velocity
            yield state
    else:
        for batch, share in zip(batches, rates / sizes, strict=True):
            theta -= gradient(batch, model, share)
            yield state


def _gradient(batch: Array, model: Array, share: Array) -> Array:
    """share · Xᵀ(Xθ − y)"""
    return np.asarray((share * batch.dot(model)).dot(batch)[:-1])


def _gradients(batch: Array, models: Array, share: Array) -> Array:
    """`_gradient` for each model m in each block k, where r counts rows and c columns."""
    residuals = np.einsum("rck,cmk->rmk", batch, models)
    residuals *= share
    return np.asarray(np.einsum("rck,rmk->cmk", batch[:, :-1], residuals))


def batches_of(m: int, size: int, epochs: int, rng: np.random.Generator | None) -> Indices:
    """The batches of several epochs, one to a row. Row number m pads a short last batch."""
    order = np.full((epochs, -(-m // size) * size), m)
    order[:, :m] = np.arange(m)
    if rng is not None:
        rng.permuted(order[:, :m], axis=1, out=order[:, :m])  # rng.permutation(m) for each epoch
    return order.reshape(-1, size)
