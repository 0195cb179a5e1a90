"""The Python peers of the benchmark. Each numpy roll is vectorised by hand, and printed from tables.

Usage: python_peers.py numpy ROLL COUNT, or python_peers.py icepool ROLL
"""
import json
import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Wholes = NDArray[np.integer]
Reals = NDArray[np.float64]

CHUNK = 1 << 16
generator = np.random.default_rng()


def throw(dice: int, sides: int, results: int) -> Wholes:
    """A row for each die, and a column for each result."""
    return generator.integers(1, sides, size=(dice, results), dtype=np.int16, endpoint=True)


def add(rows: Wholes) -> Wholes:
    return np.add.reduce(rows, axis=0, dtype=np.int16)


def best(rows: Wholes, kept: int) -> Wholes:
    """Sinks each die through the leaders so far, which is far quicker than sorting."""
    if kept == len(rows) - 1:
        return add(rows) - rows.min(axis=0)
    leaders: list[Wholes] = []
    for die in rows:
        for place, leader in enumerate(leaders):
            leaders[place] = np.maximum(leader, die)
            if place + 1 < kept:
                die = np.minimum(leader, die)
        if len(leaders) < kept:
            leaders.append(die)
    return sum(leaders[1:], leaders[0])


def compounded(rows: Wholes, sides: int) -> Wholes:
    dice = rows.reshape(-1)
    (hot,) = (dice == sides).nonzero()
    while len(hot):
        more = throw(1, sides, len(hot))[0]
        dice[hot] += more
        hot = hot[more == sides]
    return rows


def rerolled_once(rows: Wholes, sides: int, highest: int) -> Wholes:
    dice = rows.reshape(-1)
    (low,) = (dice <= highest).nonzero()
    dice[low] = throw(1, sides, len(low))[0]
    return rows


def at_least(rows: Wholes, least: int) -> Wholes:
    return add(rows * (rows >= least))


def cut(draw: Callable[[int], Reals], low: float, high: float, results: int) -> Reals:
    values = draw(results)
    (outside,) = ((values < low) | (values > high)).nonzero()
    while len(outside):
        values[outside] = again = draw(len(outside))
        outside = outside[(again < low) | (again > high)]
    return values


def skewed(results: int) -> Reals:
    """Mean 50, standard deviation 10 and skewness 0.5."""
    folded, free = generator.standard_normal((2, results))
    return 39.478 + 13.187 * np.abs(folded) + 6.067 * free


LOOT = np.repeat(np.array([10, 50, 200], dtype=np.int16), [70, 25, 5])

WHOLE_ROLLS: dict[str, Callable[[int], Wholes]] = {
    "d20": lambda n: throw(1, 20, n)[0],
    "3d6": lambda n: add(throw(3, 6, n)),
    "4d6t3": lambda n: best(throw(4, 6, n), 3),
    "8d6!": lambda n: add(compounded(throw(8, 6, n), 6)),
    "100d6": lambda n: add(throw(100, 6, n)),
    "(2d6+3)*d4+d8": lambda n: (add(throw(2, 6, n)) + 3) * throw(1, 4, n)[0] + throw(1, 8, n)[0],
    "10d10k3": lambda n: best(throw(10, 10, n), 3),
    "4d20k1": lambda n: throw(4, 20, n).max(axis=0),
    "5d10!!k3": lambda n: best(compounded(throw(5, 10, n), 10), 3),
    # Rerolling every 1 leaves a die of five faces.
    "4d6r1k3": lambda n: best(throw(4, 5, n), 3) + 3,
    "2d20kl1+7": lambda n: throw(2, 20, n).min(axis=0) + 7,
    "12d6cs>=5": lambda n: add(throw(12, 6, n) >= 5),
    "9d8>>4": lambda n: at_least(throw(9, 8, n), 4),
    "2d6ro<3+4": lambda n: add(rerolled_once(throw(2, 6, n), 6, 2)) + 4,
    "7d12k2": lambda n: best(throw(7, 12, n), 2),
    "6d4min2": lambda n: add(np.maximum(throw(6, 4, n), 2)),
    "max(d8!,d6!)": lambda n: np.maximum(compounded(throw(1, 8, n), 8)[0], compounded(throw(1, 6, n), 6)[0]),
    "floor(8d6/2)": lambda n: add(throw(8, 6, n)) >> 1,
    "binomial(10,0.2)": lambda n: generator.binomial(10, 0.2, n),
    "binomial(1000,0.4)": lambda n: generator.binomial(1000, 0.4, n),
    "weighted(10:70,50:25,200:5)": lambda n: LOOT.take(throw(1, 100, n)[0] - 1),
}

REAL_ROLLS: dict[str, Callable[[int], Reals]] = {
    "uniform(2.0,4.0)": lambda n: generator.uniform(2, 4, n),
    "normal(min=10,max=20)": lambda n: cut(lambda k: generator.normal(15, 10 / 6, k), 10, 20, n),
    "skew_normal(min=0,max=100,mean=50,std-dev=10,skewness=0.5)": lambda n: cut(skewed, 0, 100, n),
    "log_normal(min=1,max=999,location=3.5,scale=0.5)": lambda n: cut(lambda k: generator.lognormal(3.5, 0.5, k), 1, 999, n),
    "triangle(min=10,max=100,mode=30)": lambda n: generator.triangular(10, 30, 100, n),
    "beta(max=10,alpha=5,beta=2)": lambda n: 10 * generator.beta(5, 2, n),
    "exponential(max=60,mean=10)": lambda n: cut(lambda k: generator.exponential(10, k), 0, 60, n),
}


def spellings(pattern: bytes, count: int) -> NDArray[np.uint32]:
    """Each number as four bytes, padded with zeros that are taken out before printing."""
    return np.array([pattern % number for number in range(count)], dtype="S4").view(np.uint32)


def print_rolls(roll: str, count: int) -> None:
    lines, whole_parts, places = spellings(b"%d\n", 1000), spellings(b"%d.", 1000), spellings(b"%04d", 10_000)
    layout = np.dtype([("whole", np.uint32), ("places", np.uint32), ("end", np.uint8)])
    for done in range(0, count, CHUNK):
        size = min(CHUNK, count - done)
        if roll in WHOLE_ROLLS:
            padded = lines.take(WHOLE_ROLLS[roll](size))
        else:
            units = (REAL_ROLLS[roll](size) * 10_000 + 0.5).astype(np.int32)
            whole = units // 10_000
            padded = np.empty(size, layout)
            padded["whole"], padded["places"], padded["end"] = whole_parts.take(whole), places.take(units - whole * 10_000), 10
        sys.stdout.buffer.write(padded.tobytes().translate(None, b"\0"))


def print_odds(roll: str) -> None:
    """For NdS and NdSkK."""
    import icepool

    dice, _, rest = roll.partition("d")
    sides, _, kept = rest.partition("k")
    die = icepool.d(int(sides))
    total = die.highest(int(dice), int(kept)) if kept else int(dice) @ die
    print(json.dumps({value: weight / total.denominator() for value, weight in total.items()}))


if __name__ == "__main__":
    if sys.argv[1] == "numpy":
        print_rolls(sys.argv[2], int(sys.argv[3]))
    else:
        print_odds(sys.argv[2])
