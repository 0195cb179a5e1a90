"""The icepool peers of the benchmark. Usage: icepool_peers.py ROLL"""
import json
import sys
from collections.abc import Callable

from icepool import Die, Pool, Vector, d


def dice(roll: str) -> Die:
    """For NdS and NdSkK."""
    count, _, rest = roll.partition("d")
    sides, _, kept = rest.partition("k")
    return d(int(sides)).highest(int(count), int(kept)) if kept else int(count) @ d(int(sides))


POOLS: dict[str, Callable[[], Die]] = {
    "largest_set(100d20)": lambda: d(20).pool(100).largest_count(),
    "longest_run(45d100)": lambda: d(100).pool(45).largest_straight(),
    "pool(20d4,20d6,20d8,20d10,20d12,20d20)k40": lambda: Pool({d(sides): 20 for sides in (4, 6, 8, 10, 12, 20)}).highest(40).sum(),
    "10d10!!k5": lambda: d(10).explode(depth=18).highest(10, 5),
    "sets(80d40)": lambda: (d(40).pool(80) // 2).unique().size(),
    "longest_run(pool(20d12,20d20,20d30))": lambda: Pool({d(sides): 20 for sides in (12, 20, 30)}).largest_straight(),
    "pool(30d6,30d10,30d20)kl45": lambda: Pool({d(sides): 30 for sides in (6, 10, 20)}).lowest(45).sum(),
}


def shadowrun(count: int) -> Die:
    def words(tally: Vector) -> str:
        hits, ones = tally
        return f"hits: {hits}" if 2 * ones <= count else f"hits: {hits}, glitch" if hits else "critical glitch"

    return (count @ HITS_AND_ONES).map(words, star=False)


# One die for every size of pool, so that icepool keeps the sums that it has worked out.
HITS_AND_ONES = d(6).map(lambda face: Vector((int(face >= 5), int(face == 1))))

if __name__ == "__main__":
    roll = sys.argv[1]
    for odds in map(shadowrun, range(1, 101)) if roll == "sweep" else [POOLS[roll]() if roll in POOLS else dice(roll)]:
        print(json.dumps({value: weight / odds.denominator() for value, weight in odds.items()}))
