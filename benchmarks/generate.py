"""Time `askrel generate` and its peak memory at two sizes, ten times apart: python -m benchmarks.generate"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PEOPLE = (4_500, 45_000)
MONTHS = ["January", "March", "May", "July", "October", "December"]


def rows(people):
    """Six facts about each invented person's article, with nearby people's rows mixed together."""
    rng = random.Random(0)

    def name(words):
        syllables = (
            "".join(rng.choice("bdklmnrst") + rng.choice("aeiou") for _ in range(3)) for _ in range(words)
        )
        return " ".join(syllables).title()

    waiting = []
    for _ in range(people):
        who, spouse, town, city, firm = name(2), name(2), name(1), name(1), name(1) + " Works"
        school, day, month, year = (
            f"University of {name(1)}",
            rng.randint(1, 28),
            rng.choice(MONTHS),
            rng.randint(1850, 1950),
        )
        last = who.split()[-1]
        document = (
            f"{who} ({day} {month} {year} – {year + 70}) was an engineer known for long bridges. "
            f"{last} was born in {town}, a market town with two mills. "
            f"After a year at sea, {last} studied at the {school} and won a prize for drawing. "
            f"In {year + 25} {last} married {spouse}, a painter of landscapes. "
            f"{last} worked for {firm} until the war. {last} died in {city} after a short illness."
        )
        facts = {
            "date of birth": f"{month} {day}, {year}",
            "place of birth": town,
            "educated at": school,
            "spouse": spouse,
            "employer": firm,
            "place of death": city,
        }
        waiting += (
            {"entity": who, "property": key, "answers": [value], "document": document}
            for key, value in facts.items()
        )
        if len(waiting) > 3000:
            rng.shuffle(waiting)
            yield from waiting
            waiting.clear()
    yield from waiting


def main():
    with tempfile.TemporaryDirectory() as scratch:
        for people in PEOPLE:
            source, out = Path(scratch, "rows.jsonl"), Path(scratch, "examples")
            with source.open("w") as file:
                file.writelines(json.dumps(row) + "\n" for row in rows(people))
            start = time.perf_counter()
            subprocess.run(
                [sys.executable, "-m", "askrel", "generate", source, "-o", out],
                check=True,
                capture_output=True,
            )
            seconds = time.perf_counter() - start
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (
                2**20 if sys.platform == "darwin" else 2**10
            )
            examples = sum(json.loads((out / "askrel.json").read_text())["examples"].values())
            print(f"{6 * people:>8,} rows  {examples:>10,} examples  {seconds:6.1f} s  {peak:5.0f} MB")


if __name__ == "__main__":
    main()
