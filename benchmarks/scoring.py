"""Rounds a second through `scorer score FILE.jsonl --json`, and its memory on a file ten times as long.

    python benchmarks/scoring.py [--rounds 5000]

The time is the whole process's on one core: starting, reading, checking, scoring and writing JSON.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from scorer.cards import DECK, JOKERS

TARGET_RATE = 2000
MEMORY_SLACK = 1.05  # two runs of one file differ by a per cent or two


def dealt_round(dice: random.Random) -> dict[str, Any]:
    """Two or three players who share the whole deck, the winner taking about half."""
    names = ["North", "South", "West"][: dice.choice((2, 3))]
    deck = dice.sample([*DECK, *JOKERS], k=len(DECK) + len(JOKERS))
    won = dice.randint(18, 32)
    piles = [deck[:won], *(deck[won + seat :: len(names) - 1] for seat in range(len(names) - 1))]
    players = [{"name": name, "cards": pile} for name, pile in zip(names, piles, strict=True)]
    calls = [{"go": dice.randrange(5), "shakes": dice.randrange(2)}, {"go": dice.randrange(2)}, {}]
    return {
        "rules": dice.choice(["moon-rabbit", "korean", {"preset": "korean", "goal_two": 5}]),
        "winner": "North",
        "nagari": dice.randrange(2),
        "players": [player | call for player, call in zip(players, calls, strict=False)],
    }


def measure(path: Path, rounds: int) -> tuple[float, float]:
    """Seconds of CPU and peak megabytes."""
    dice = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(dealt_round(dice)) + "\n" for _ in range(rounds))
    command = [sys.executable, "-m", "scorer", "score", "--json", str(path)]
    process = psutil.Popen(command, stdout=subprocess.PIPE)
    seconds = peak = results = 0
    while chunk := process.stdout.read(1 << 16):
        results += chunk.count(b"\n")
        with suppress(psutil.NoSuchProcess):
            seconds = sum(process.cpu_times()[:2])
            peak = max(peak, process.memory_info().rss)
    if process.wait() != 0 or results != rounds:
        sys.exit(f"Only {results} of {rounds} rounds were scored.")
    return seconds, peak / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5000, help="in the shorter file (default: %(default)s)")
    rounds = parser.parse_args().rounds
    print(f"{'rounds':>8} {'CPU s':>7} {'rounds/s':>9} {'peak MB':>8}")
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        for count in (rounds, 10 * rounds):
            seconds, peak = measure(Path(folder, "rounds.jsonl"), count)
            peaks.append(peak)
            rate = count / seconds
            print(f"{count:8} {seconds:7.2f} {rate:9.0f} {peak:8.1f}")
    met = rate >= TARGET_RATE and peaks[1] <= MEMORY_SLACK * peaks[0]
    print(f"{TARGET_RATE} rounds a second with no more memory: {'met' if met else 'MISSED'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
