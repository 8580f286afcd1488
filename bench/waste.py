"""Times `berth waste` against the same sums in pandas, on synthetic PAI tables, and checks that they agree.

usage: waste.py BUILD_FOLDER REPETITIONS [SCALE]
At scale 1, the tables take 3.5 GB of temporary space.
"""
import json
import math
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tables import run


def differences(expected: Any, found: Any, key: str = "") -> Iterator[str]:
    """Over the keys of `expected`."""
    if isinstance(expected, dict):
        for name, value in expected.items():
            yield from differences(value, found[name], f"{key}.{name}")
    elif isinstance(expected, list):
        for position, pair in enumerate(zip(expected, found, strict=True)):
            yield from differences(*pair, f"{key}.{position}")
    elif not (math.isclose(expected, found, rel_tol=1e-9) if isinstance(expected, float) else expected == found):
        yield f"{key}: pandas has {expected}, and berth {found}"


def compare(berth: str, tables: str, repetitions: int) -> None:
    ours = run([berth, "waste", tables, "--json", "--quiet"], repetitions)
    one_thread = run([berth, "waste", tables, "--json", "--quiet", "--jobs", "1"], repetitions)
    pandas = run([sys.executable, str(Path(__file__).with_name("pandas_waste.py")), tables], repetitions)
    summary = json.loads(ours.output)
    if found := list(differences(json.loads(pandas.output), summary)):
        sys.exit("\n".join(found))
    print(f"\n| Waste in {summary['instances']:,} synthetic sensor rows | Time (s) | Memory (MiB) | Against pandas |")
    print("|---|---:|---:|---:|")
    for name, each in (("`berth waste`", ours), ("with `--jobs 1`", one_thread), ("pandas", pandas)):
        print(f"| {name} | {each.seconds:.2f} | {each.mebibytes:,.0f} | {pandas.seconds / each.seconds:.1f}× |")


def main(build: Path, repetitions: int, scale: str) -> None:
    berth = str(build / "berth")
    with tempfile.TemporaryDirectory() as scratch:
        tables = f"{scratch}/pai"
        run([berth, "synth", "pai", "--scale", scale, "--out", tables], 1)
        compare(berth, tables, repetitions)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3] if len(sys.argv) > 3 else "1")
