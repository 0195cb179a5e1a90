"""The numpy peers of the benchmark. Each roll is vectorised by hand, and printed from tables.

Usage: numpy_peers.py ROLL COUNT
"""
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import BinaryIO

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


def count(marks: NDArray[np.bool_]) -> Wholes:
    """Adding bytes is quickest."""
    return np.add.reduce(marks.view(np.int8), axis=0, dtype=np.int8)


def best(rows: Wholes | list[Wholes], kept: int) -> Wholes:
    """Sinks each die through the leaders so far, which is far quicker than sorting."""
    if kept == len(rows) - 1 and not isinstance(rows, list):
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
    "10d10cs>=8": lambda n: add(throw(10, 10, n) >= 8),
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


def mixed(sides: Sequence[int], results: int) -> list[Wholes]:
    return [throw(1, each, results)[0] for each in sides]


def successes_less_ones(rows: Wholes) -> Wholes:
    return count(rows >= 6) - count(rows == 1)


def largest_set(rows: Wholes) -> Wholes:
    """Counts, for each die, the later ones that match it. Bytes compare quickest."""
    dice = rows.astype(np.int8)
    most = np.zeros(dice.shape[1], np.int8)
    for place in range(len(dice) - 1):
        np.maximum(most, count(dice[place + 1 :] == dice[place]), out=most)
    return most + 1


RUNS = np.array([max(map(len, f"{faces:b}".split("0"))) for faces in range(1 << 11)], dtype=np.int16)


def longest_run(rows: Wholes) -> Wholes:
    """Looks up the set of faces that show, which is a bit for each."""
    return RUNS.take(np.bitwise_or.reduce(np.int16(1) << rows, axis=0))


def attack(results: int) -> Wholes:
    die = throw(1, 20, results)[0]
    damage = np.zeros(results, np.int16)
    for dice, (where,) in (4, (die == 20).nonzero()), (2, ((die >= 10) & (die < 20)).nonzero()):
        damage[where] = add(throw(dice, 6, len(where))) + 3
    return damage


POOL_ROLLS: dict[str, Callable[[int], Wholes]] = {
    "7d10 as p, @p cs>=6 - @p cs=1": lambda n: successes_less_ones(throw(7, 10, n)),
    "d20 as n, if(@n==20, 4d6+3, @n+5>=15, 2d6+3, 0)": attack,
    "pool(d12,d10,2d8)k2": lambda n: best(mixed([12, 10, 8, 8], n), 2),
    "largest_set(7d10)": lambda n: largest_set(throw(7, 10, n)),
    "longest_run(6d10)": lambda n: longest_run(throw(6, 10, n)),
}


def hits_and_ones(rows: Wholes) -> Wholes:
    return count(rows >= 5) * np.int16(13) + count(rows == 1)


# Each has its lines, and gives indexes into them.
WORD_ROLLS: dict[str, tuple[list[str], Callable[[int], Wholes]]] = {
    '2d6+1 as t, if(@t>=10, "strong hit", @t>=7, "weak hit", "miss")': (
        ["miss"] * 6 + ["weak hit"] * 3 + ["strong hit"] * 4,
        lambda n: add(throw(2, 6, n)),
    ),
    '12d6 as p, "hits: {@p cs>=5}, ones: {@p cs=1}"': (
        [f"hits: {hits}, ones: {ones}" for hits in range(13) for ones in range(13)],
        lambda n: hits_and_ones(throw(12, 6, n)),
    ),
}


def spellings(pattern: bytes, numbers: Iterable[int]) -> NDArray[np.uint32]:
    """Each number as four bytes, padded with zeros that are taken out before printing."""
    return np.array([pattern % number for number in numbers], dtype="S4").view(np.uint32)


LINES = spellings(b"%d\n", [*range(1000), *range(-99, 0)])
WHOLE_PARTS, PLACES = spellings(b"%d.", range(1000)), spellings(b"%04d", range(10_000))
DECIMAL = np.dtype([("whole", np.uint32), ("places", np.uint32), ("end", np.uint8)])


def padded_lines(roll: str) -> Callable[[int], NDArray[np.generic]]:
    def decimals(results: int) -> NDArray[np.void]:
        units = (REAL_ROLLS[roll](results) * 10_000 + 0.5).astype(np.int32)
        whole = units // 10_000
        padded = np.empty(results, DECIMAL)
        padded["whole"], padded["places"], padded["end"] = WHOLE_PARTS.take(whole), PLACES.take(units - whole * 10_000), 10
        return padded

    if roll in REAL_ROLLS:
        return decimals
    if roll in WORD_ROLLS:
        words, indexes = WORD_ROLLS[roll]
        lines = np.array([f"{line}\n".encode() for line in words])
        return lambda results: lines.take(indexes(results))
    wholes = (WHOLE_ROLLS | POOL_ROLLS)[roll]
    return lambda results: LINES.take(wholes(results))


def print_rolls(roll: str, results: int, out: BinaryIO) -> None:
    lines = padded_lines(roll)
    for done in range(0, results, CHUNK):
        out.write(lines(min(CHUNK, results - done)).tobytes().translate(None, b"\0"))


if __name__ == "__main__":
    print_rolls(sys.argv[1], int(sys.argv[2]), sys.stdout.buffer)
