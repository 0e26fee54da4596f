"""The compiled recursive network: scores and gradients for a run of forests.

Candidates differ only on the way from their anchor up to the root, so a forest is one straight-line program. Step `n`
adds one child to a node::

    sums[n] = sums[base] + W[position] @ states[child];    states[n] = tanh(sums[n])

The first slots hold the bare labels. The steps inside connection paths come next, and serve every forest in the run.
Each forest's own steps then reuse the slots after those, so that they stay in the processor's cache.

The weights are rows of 32 floats, zero past the network's units: 15 matrices (a row for each input unit), the
read-out, and a vector for each label.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit

from psyparse.models.lanes import LANES, add, dot, fma, load, slope, splat, spread, store, tanh

POSITIONS = 15
BASE, POSITION, CHILD, ACTIVE = range(4)  # a step's columns; an inactive one is a partial sum that needs no `tanh`
BELOW, ABOVE, FIRST = range(3)


def _compiled(function: Callable[..., Any]) -> Any:
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:  # no folder is writable: compile on each run
        return njit(**options)(function)


_inner = njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)


@_inner
def _emit(steps: Any, slot: int, base: int, position: int, child: int, active: int) -> int:
    steps[slot, BASE] = base
    steps[slot, POSITION] = position if position < POSITIONS else POSITIONS - 1
    steps[slot, CHILD] = child
    steps[slot, ACTIVE] = active
    return slot


@_inner
def _context(steps: Any, slot: int, nodes: Any, root: int, last: int, whole: bool, levels: Any, slots: Any) -> Any:
    """Write the steps of a left context. Return the next free slot, and the height of the frontier.

    `levels` gets, for each frontier node, its sum without its last child, its whole sum, and its number of children.
    """
    label, parent, level, end = nodes
    node = last
    while node >= root:
        here = label[node]
        if end[node] > node + 1:
            width, before, child = 0, here, node + 1
            while child < end[node] and child <= last:
                final = end[child] == end[node] or end[child] > last
                operand = slots[child - root] if whole or end[child] > last else label[child]
                before, here = here, _emit(steps, slot, here, width, operand, final)
                slot, width, child = slot + 1, width + 1, end[child]
            if end[node] > last:
                depth = level[node] - level[root]
                levels[depth, 0], levels[depth, 1], levels[depth, 2] = before, here, width
        slots[node - root] = here
        node = node - 1 if whole else parent[node]
    return slot, level[last] - level[root]


@_inner
def _candidates(
    steps: Any, slot: int, levels: Any, height: int, paths: Any, path: Any, depth: Any, first: int, size: int, tops: Any
) -> int:
    """Write the candidates' steps, level by level so that neighbours are independent. `tops` gets their roots."""
    kind, start, operand = paths
    for level in range(height - 1, -1, -1):
        before, whole, width = levels[level, 0], levels[level, 1], levels[level, 2]
        for each in range(size):
            which = path[first + each]
            if depth[first + each] > level:
                tops[each] = _emit(steps, slot, before, width - 1, tops[each], 1)
                slot += 1
            elif depth[first + each] == level and kind[which] == BELOW:
                tops[each] = whole
                for at in range(start[which], start[which + 1]):
                    tops[each] = _emit(steps, slot, tops[each], width + at - start[which], operand[at], 1)
                    slot += 1
    for each in range(size):
        which = path[first + each]
        if kind[which] == FIRST:
            tops[each] = operand[start[which]]
        elif kind[which] == ABOVE:
            tops[each] = levels[0, 1]
            for at in range(start[which], start[which + 1]):
                tops[each] = _emit(steps, slot, operand[at], 0, tops[each], 1)
                slot += 1
    return slot


@_compiled
def _forward(steps: Any, queue: Any, first: int, stop: int, weights: Any, units: int, sums: Any, states: Any) -> None:
    """Run the steps `queue[first:stop]`."""
    while first < stop:
        one = queue[first]
        two = queue[first + 1] if first + 1 < stop else one
        # Two independent steps with one matrix share its loads; a lone step is its own partner.
        if steps[two, POSITION] != steps[one, POSITION] or steps[two, BASE] == one or steps[two, CHILD] == one:
            two = one
        first += 1 + (two != one)
        matrix, left, right = steps[one, POSITION] * units, steps[one, CHILD], steps[two, CHILD]
        a, b = load(sums, steps[one, BASE]), load(sums, steps[two, BASE])
        for unit in range(units):
            row = load(weights, matrix + unit)
            a = fma(spread(states, left, unit), row, a)
            b = fma(spread(states, right, unit), row, b)
        store(sums, one, a)
        store(sums, two, b)
        if steps[one, ACTIVE]:
            store(states, one, tanh(a))
        if steps[two, ACTIVE] and two != one:
            store(states, two, tanh(b))


@_compiled
def _backward(
    steps: Any, live: Any, first: int, stop: int, turned: Any, units: int, states: Any, errors: Any, gradient: Any
) -> None:
    """Pass errors down through the live steps from `stop - 1` to `first`, and leave their slots clean.

    Row `2n` of `errors` belongs to a slot's sum, and row `2n + 1` to its state.
    """
    zero = splat(0)
    for slot in range(stop - 1, first - 1, -1):
        if not live[slot]:
            continue
        base, child, matrix = steps[slot, BASE], steps[slot, CHILD], steps[slot, POSITION] * units
        live[slot], live[base], live[child] = 0, 1, 1
        error = fma(load(errors, 2 * slot + 1), slope(load(states, slot)), load(errors, 2 * slot))
        store(errors, 2 * slot, error)
        store(errors, 2 * base, add(load(errors, 2 * base), error))
        passed = load(errors, 2 * child + 1)
        for unit in range(units):
            passed = fma(spread(errors, 2 * slot, unit), load(turned, matrix + unit), passed)
            store(gradient, matrix + unit, fma(spread(states, child, unit), error, load(gradient, matrix + unit)))
        store(errors, 2 * child + 1, passed)
        store(errors, 2 * slot, zero)
        store(errors, 2 * slot + 1, zero)


@_compiled
def run(
    weights: Any, gradient: Any, shape: Any, nodes: Any, paths: Any, forests: Any, work: Any, first: int, stop: int
) -> float:
    """Score forests `first` up to `stop`. If `gradient` has rows, add the loss's gradient to it, and return the loss.

    The loss is the summed cross-entropy of the forests that hold their gold candidate. `Program` lays out the rest.

    With a `grain` of 0 the gradient is exact. Otherwise wrong candidates less probable than `grain` are sampled
    systematically: their probabilities are added up, and the one that fills a grain is blamed for all of it. Most
    candidates then need no backward pass, and each still gets its due on average.
    """
    units, labels, shared, whole, grain = shape
    root, last, start, path, depth, gold, scores = forests
    steps, queue, live, levels, slots, tops, odds, sums, states, errors, turned = work
    readout, learning = POSITIONS * units, len(gradient) > 0
    _, operand_start, operand = paths

    for slot in range(labels):
        store(sums, slot, load(weights, readout + 1 + slot))
        store(states, slot, tanh(load(sums, slot)))
    for each in range(start[first], start[stop]):
        for at in range(operand_start[path[each]], operand_start[path[each] + 1]):
            live[operand[at]] = 1
    needed = shared
    for slot in range(shared - 1, labels - 1, -1):
        if live[slot]:
            live[slot], live[steps[slot, BASE]], live[steps[slot, CHILD]] = 0, 1, 1
            needed -= 1
            queue[needed] = slot
    _forward(steps, queue, needed, shared, weights, units, sums, states)
    if learning:
        for matrix in range(0, readout, units):
            for unit in range(units):
                for lane in range(units):
                    turned[matrix + lane, unit] = weights[matrix + unit, lane]

    loss, carried = 0.0, grain / 2
    for forest in range(first, stop):
        begin, size = start[forest], start[forest + 1] - start[forest]
        if size == 0 or (learning and (size == 1 or gold[forest] < 0)):
            continue
        slot, height = shared, 0
        if root[forest] >= 0:
            slot, height = _context(steps, shared, nodes, root[forest], last[forest], whole, levels, slots)
        slot = _candidates(steps, slot, levels, height, paths, path, depth, begin, size, tops)
        _forward(steps, queue, shared, slot, weights, units, sums, states)
        best = np.float32(-np.inf)
        for each in range(size):
            score = scores[begin + each] = dot(load(states, tops[each]), load(weights, readout))
            best = score if score > best else best
        if not learning:
            continue
        total = np.float32(0)
        for each in range(size):
            odds[each] = np.exp(scores[begin + each] - best)
            total += odds[each]
        loss += np.log(total) + best - scores[gold[forest]]
        right, wrong = gold[forest] - begin, 0.0
        for each in range(size):
            odds[each] = 0 if each == right else odds[each] / total
            if odds[each] < grain:
                carried += odds[each]
                odds[each] = grain if carried >= grain else 0
                carried -= odds[each]
            wrong += odds[each]
        if wrong == 0:
            continue
        odds[right] = -wrong
        for each in range(size):
            if odds[each] != 0:
                top, error = tops[each], splat(odds[each])
                live[top] = 1
                store(errors, 2 * top + 1, fma(error, load(weights, readout), load(errors, 2 * top + 1)))
                store(gradient, readout, fma(error, load(states, top), load(gradient, readout)))
        _backward(steps, live, shared, slot, turned, units, states, errors, gradient)

    if learning:
        _backward(steps, live, labels, shared, turned, units, states, errors, gradient)
        for slot in range(labels):
            error = fma(load(errors, 2 * slot + 1), slope(load(states, slot)), load(errors, 2 * slot))
            store(gradient, readout + 1 + slot, add(load(gradient, readout + 1 + slot), error))
            store(errors, 2 * slot, splat(0))
            store(errors, 2 * slot + 1, splat(0))
    return loss


def rows(count: int) -> np.ndarray:
    """Zeroed rows of 32 floats that begin on cache lines."""
    spare = np.zeros((count + 1) * LANES, np.float32)
    skip = -spare.ctypes.data % 64 // 4
    return spare[skip : skip + count * LANES].reshape(count, LANES)
