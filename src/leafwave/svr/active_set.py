"""The SVR's exact solver.

Wide kernels are so ill-conditioned that first-order iterations stall far from the optimum with
tiny residuals. So this is an active-set method. Each a_i is zero, at a bound +-C, or free, which
puts its fit on the edge of the tube. A triangular B with B K B' = I on the free set is updated as
one index enters or leaves, until no a_i violates the optimality conditions. From one epsilon to
the next the set and B carry over, so a step along the grid costs only the changes. On the free
set, signs are folded into K, so that each magnitude |a_i| lies in [0, C].

Kernels near the identity take a contraction instead, which is cheaper and as certain.

tests/test_svr.py states the same method in twenty lines of NumPy; read that first.
"""

from typing import Any, NamedTuple

import numpy as np

from leafwave.kernels import kernel
from leafwave.simd import (
    LANES,
    first_equal,
    largest,
    load,
    maximum,
    minimum,
    splat,
    store,
    total,
    where_negative,
)

SIDE = LANES
SIZE = SIDE * SIDE
SPAN = 2 * SIDE
_HALF = SIZE // 2
_NO_OFFSET = (SIDE - 1) * SPAN + SIDE - 1
# Not a power of two, which would map every row of B to the same cache sets.
_STRIDE = SIZE + 24
_UNBOUNDED = 1e300
_TINY = 1e-100
_NUMBERS = np.arange(float(LANES))
_MOST_PIVOTS = 100_000
_CONTRACTION = 0.75

# Reference counting would cost more than the arithmetic.
_UNCOUNTED: dict[str, Any] = {"_nrt": False}
_step = kernel(error_model="numpy", forceinline=True, **_UNCOUNTED)


class _State(NamedTuple):
    table: np.ndarray  # the kernel by offset
    factor: np.ndarray  # its Kronecker factor, or empty
    folded: np.ndarray  # the factor's even part, then its odd part
    # Over the patch:
    y: np.ndarray
    a: np.ndarray
    spread: np.ndarray  # Ka; for a Kronecker kernel, a filtered along the rows only
    residual: np.ndarray  # y - (K + ridge) a
    lowest: np.ndarray  # the residual that optimality allows, in epsilons
    highest: np.ndarray
    scores: np.ndarray  # each index's violation of those limits
    # Over the free set, and zero past its end:
    offset: np.ndarray  # its place, as an offset in the table
    sign: np.ndarray
    size: np.ndarray  # |a|
    step: np.ndarray  # the change of size that puts the free set on the tube
    column: np.ndarray  # what the inverse of K is applied to
    product: np.ndarray  # the result of that
    root: np.ndarray  # B, row by row


@kernel()
def solve_paths(
    patches: np.ndarray,
    table: np.ndarray,
    factor: np.ndarray,
    epsilons: np.ndarray,
    penalties: np.ndarray,
    tolerances: np.ndarray,
    first: int,
    stride: int,
    residuals: np.ndarray,
) -> None:
    """Fill residuals[C, epsilon, patch] with y - Ka, for every `stride`th patch from `first`.

    `epsilons` has a row for each patch. `penalties` must descend.
    """
    rows = _aligned(12 * _STRIDE).reshape(12, _STRIDE)
    y, a, spread, residual = rows[0], rows[1], rows[2], rows[3]
    lowest, highest, scores = rows[4], rows[5], rows[6]
    sign, size, step, column, product = rows[7], rows[8], rows[9], rows[10], rows[11]
    offset = np.zeros(SIZE, np.intp)
    root = _aligned((SIZE + 1) * _STRIDE)
    folded = _aligned(SIZE)
    for i in range(factor.size // 2):
        mirrored = factor[i ^ (SIDE - 1)]
        folded[i], folded[_HALF + i] = (factor[i] + mirrored) / 2, (factor[i] - mirrored) / 2
    state = _State(
        table, factor, folded, y, a, spread, residual, lowest, highest, scores,
        offset, sign, size, step, column, product, root,
    )  # fmt: skip
    narrow = factor.size > 0 and table.sum() < 1 + _CONTRACTION
    peaks = np.empty(epsilons.shape[1])
    for p in range(first, len(patches), stride):
        peaks[:] = np.inf
        for c, C in enumerate(penalties):
            rows[:] = 0
            for i in range(SIZE):
                state.y[i] = state.residual[i] = patches[p, i]
                state.lowest[i], state.highest[i] = -1, 1
            count = 0
            # The ridge keeps B finite, and moves no residual by more than the tolerance.
            ridge = min(max(tolerances[p] / C, 1e-11), 1e-6)
            for e, epsilon in enumerate(epsilons[p]):
                if peaks[e] < C:
                    # No |a_i| reached this C under the larger one, so the solution is the same.
                    for i in range(SIZE):
                        residuals[c, e, p, i] = residuals[c - 1, e, p, i]
                    continue
                if narrow:
                    _iterate(state, epsilon, C, ridge, tolerances[p])
                else:
                    count = _solve(state, count, max(epsilon, _TINY), C, ridge, tolerances[p])
                if count < 0:
                    raise ArithmeticError("the SVR's active set did not settle")
                peak = 0.0
                for i in range(SIZE):
                    residuals[c, e, p, i] = state.residual[i] + ridge * state.a[i]
                    peak = max(peak, abs(state.a[i]))
                peaks[e] = peak


@kernel()
def _aligned(size: int) -> np.ndarray:
    buffer = np.zeros(size + 8)
    start = (64 - np.intp(buffer.ctypes.data) % 64) // 8
    return buffer[start : start + size]


@_step
def _iterate(s: _State, epsilon: float, C: float, ridge: float, tolerance: float) -> None:
    """Proximal gradient steps, which contract by at least the sum of K's off-diagonal entries."""
    moved = np.inf
    while moved > (1 - _CONTRACTION) * tolerance:
        changes = splat(0, s.a)
        for i in range(0, SIZE, LANES):
            old = load(s.a, i)
            target = old + load(s.residual, i)
            new = minimum(maximum(target - minimum(maximum(target, -epsilon), epsilon), -C), C)
            changes = maximum(changes, maximum(new - old, old - new))
            store(s.a, i, new)
        moved = largest(changes)
        for i in range(0, SIZE, SIDE):
            line = splat(0, s.a)
            for k in range(SIDE):
                line += s.a[np.uintp(i + k)] * load(s.factor, k * SIDE)
            store(s.spread, i, line)
        _update_residual(s, epsilon, ridge)


@_step
def _solve(s: _State, count: int, epsilon: float, C: float, ridge: float, tolerance: float) -> int:
    """Reach the optimum from any feasible state. Returns the free set's size, or -1."""
    worst, violation = 0, 0.0
    for pivot in range(_MOST_PIVOTS):
        if violation > tolerance:
            _enter(s, count, worst, epsilon, ridge)
            count += 1
        else:
            # A Newton step puts the free set back on the tube, after epsilon or rounding moved it.
            drift = 0.0
            for k in range(count):
                s.column[k] = s.sign[k] * s.residual[_index(s.offset[k])] - epsilon
                drift = max(drift, abs(s.column[k]))
            if pivot and drift <= tolerance:
                return count
            _apply_inverse(s, count, s.step)
        count = _advance(s, count, C)
        for k in range(count):
            _assign(s, s.offset[k], s.sign[k] * s.size[k])
        _update_residual(s, epsilon, ridge)
        worst, violation = _argmax(s.scores, SIZE)
    return -1


@_step
def _index(offset: int) -> np.uintp:
    """The position in the patch of an offset in the kernel's table."""
    return np.uintp(offset - (offset >> 5) * SIDE)


@_step
def _enter(s: _State, count: int, index: int, epsilon: float, ridge: float) -> None:
    """Free one more index, and set the step that brings it to the tube with the others."""
    sign = np.sign(s.a[index] if s.a[index] else s.residual[index])
    offset = index + (index >> 4) * SIDE
    for k in range(count):
        s.column[k] = sign * s.sign[k] * s.table[np.uintp(_NO_OFFSET + s.offset[k] - offset)]
    explained = _apply_inverse(s, count, s.product)
    scale = 1 / np.sqrt(max(1 - explained, 0) + ridge)
    s.product[count] = -1
    off_tube = sign * s.residual[index] - epsilon
    for i in range(0, count + 1, LANES):
        row = -scale * load(s.product, i)
        store(s.root, count * _STRIDE + i, row)
        store(s.step, i, scale * off_tube * row)
    s.offset[count], s.sign[count], s.size[count] = offset, sign, abs(s.a[index])
    s.lowest[index], s.highest[index] = -_UNBOUNDED, _UNBOUNDED


@_step
def _advance(s: _State, count: int, C: float) -> int:
    """Take the whole step, fixing on the way each magnitude that reaches 0 or C."""
    rates = s.scores  # borrowed as scratch
    while count:
        for i in range(0, count, LANES):
            size, step = load(s.size, i), load(s.step, i)
            room = where_negative(step, -_TINY - maximum(size, 0), maximum(C - size, _TINY))
            store(rates, i, step / room)
        blocked, rate = _argmax(rates, count)
        share = 1 / max(rate, 1)
        for i in range(0, count, LANES):
            store(s.size, i, load(s.size, i) + share * load(s.step, i))
        if rate <= 1:
            break
        offset, sign = s.offset[blocked], s.sign[blocked]
        index = _index(offset)
        if s.step[blocked] < 0:
            _assign(s, offset, 0.0)
            s.lowest[index], s.highest[index] = -1, 1
        else:
            _assign(s, offset, sign * C)
            s.lowest[index], s.highest[index] = (1, _UNBOUNDED) if sign > 0 else (-_UNBOUNDED, -1)
        _leave(s, count, blocked, 1 - share)
        count -= 1
    return count


@_step
def _leave(s: _State, count: int, k: int, remaining: float) -> None:
    """Drop entry k, and restrict the rest of the step to the others.

    Givens rotations gather B's column k into one row, which is dropped, and keep B triangular.
    """
    entries, cosines, sines = s.column, s.scores, s.product  # borrowed as scratch
    norm = 0.0
    for row in range(np.uintp(k), np.uintp(count)):
        before, entry = norm, s.root[row * np.uintp(_STRIDE) + np.uintp(k)]
        norm += entry * entry
        scale = 1 / np.sqrt(before * norm + _TINY)
        entries[row], cosines[row], sines[row] = entry, before * scale, entry * scale
    pull, last = s.step[k] / norm, count - 1
    for i in range(0, last, LANES):
        first = max(k, i)
        gathered = entries[first] * _skipping(s.root, first * _STRIDE + i, k - i)
        for row in range(np.uintp(first + 1), np.uintp(count)):
            start = np.intp(row) * _STRIDE + i
            old = _skipping(s.root, start, k - i)
            store(s.root, start - _STRIDE, cosines[row] * old - sines[row] * gathered)
            gathered += entries[row] * old
        store(s.step, i, remaining * (_skipping(s.step, i, k - i) - pull * gathered))
        store(s.size, i, _skipping(s.size, i, k - i))
        store(s.sign, i, _skipping(s.sign, i, k - i))
    s.size[last] = s.step[last] = 0
    for later in range(np.uintp(k), np.uintp(last)):
        s.offset[later] = s.offset[later + np.uintp(1)]


@_step
def _skipping(array: np.ndarray, start: int, skipped: int) -> Any:
    """The vector at `start`, as it would be without the element at start + skipped."""
    if skipped >= LANES:
        return load(array, start)
    if skipped <= 0:
        return load(array, start + 1)
    return where_negative(load(_NUMBERS, 0) - skipped, load(array, start), load(array, start + 1))


@_step
def _apply_inverse(s: _State, count: int, out: np.ndarray) -> float:
    """Set out = B'B column, and return |B column|^2."""
    halfway = s.scores  # borrowed as scratch, for B column
    norm = 0.0
    for row in range(count):
        products = load(s.root, row * _STRIDE) * load(s.column, 0)
        for i in range(LANES, row + 1, LANES):
            products += load(s.root, row * _STRIDE + i) * load(s.column, i)
        dot = total(products)
        halfway[np.uintp(row)] = dot
        norm += dot * dot
    for i in range(0, count + 1, LANES):
        combined = splat(0, out)
        for row in range(i, count):
            combined += halfway[np.uintp(row)] * load(s.root, row * _STRIDE + i)
        store(out, i, combined)
    return norm


@_step
def _argmax(values: np.ndarray, count: int) -> tuple[int, float]:
    best = load(values, 0)
    for i in range(LANES, count, LANES):
        best = maximum(best, load(values, i))
    value = largest(best)
    for i in range(0, count, LANES):
        lane = first_equal(load(values, i), value)
        if lane < LANES:
            return i + lane, value
    return 0, value


@_step
def _assign(s: _State, offset: int, value: float) -> None:
    index = _index(offset)
    change = value - s.a[index]
    s.a[index] = value
    if s.factor.size:
        start = (offset >> 5) * SIDE
        taps = load(s.factor, (offset & 31) * SIDE)
        store(s.spread, start, load(s.spread, start) + change * taps)
    else:
        for row in range(SIDE):
            taps = load(s.table, _NO_OFFSET - offset + row * SPAN)
            store(s.spread, row * SIDE, load(s.spread, row * SIDE) + change * taps)


@_step
def _update_residual(s: _State, epsilon: float, ridge: float) -> None:
    """Recompute the residual, and score each index by how far it is from what is allowed."""
    if not s.factor.size:
        for i in range(0, SIZE, LANES):
            _score(s, i, load(s.spread, i), epsilon, ridge)
        return
    # The factor is centrosymmetric, so the even and odd parts filter separately, at half the cost.
    parts = s.product  # borrowed as scratch
    for top in range(0, _HALF, SIDE):
        upper, lower = load(s.spread, top), load(s.spread, SIZE - SIDE - top)
        store(parts, top, upper + lower)
        store(parts, _HALF + top, upper - lower)
    for top in range(0, _HALF, SIDE):
        even, odd = splat(0, s.a), splat(0, s.a)
        for k in range(SIDE // 2):
            even += s.folded[np.uintp(top + k)] * load(parts, k * SIDE)
            odd += s.folded[np.uintp(_HALF + top + k)] * load(parts, _HALF + k * SIDE)
        _score(s, top, even + odd, epsilon, ridge)
        _score(s, SIZE - SIDE - top, even - odd, epsilon, ridge)


@_step
def _score(s: _State, start: int, fit: Any, epsilon: float, ridge: float) -> None:
    residual = load(s.y, start) - ridge * load(s.a, start) - fit
    store(s.residual, start, residual)
    too_low = epsilon * load(s.lowest, start) - residual
    store(s.scores, start, maximum(too_low, residual - epsilon * load(s.highest, start)))
