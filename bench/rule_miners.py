"""Compares `berth rules` with mlxtend and pyfim, in results and in CPU time, on synthetic baskets.

    micromamba create -y -p build/miners -c conda-forge python mlxtend pyfim=6.28
    build/miners/bin/python bench/rule_miners.py build/berth [--without-mlxtend] [--transactions N]

conda-forge's pyfim 6.30 refuses every call with "invalid evaluation measure".
berth's time is that of the whole command: reading the file, mining, making and pruning rules, and writing them.
The others' is that of their FP-Growth call alone, on data already in memory. Exits with 1 if any result differs.
"""
import argparse
import csv
import itertools
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import fim
import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import fpgrowth

FEATURES = 22
BINS = 4
KINDS_OF_JOB = 6
TYPICAL = 0.86  # the chance that a feature has the value that is typical of the job's kind
SUPPORT_PERCENT = 5
MAX_ITEMS = 5
KEYWORD = "f00=0"

Itemsets = dict[frozenset[str], int]
Rules = set[tuple[frozenset[str], frozenset[str]]]


def draw_baskets(count: int) -> list[list[str]]:
    """Binned features, as a trace gives them: each job is of one kind, and strays from it at random."""
    random = np.random.default_rng(1)
    typical = random.integers(BINS, size=(KINDS_OF_JOB, FEATURES))
    typical[:2, 0] = 0
    values = np.where(random.random((count, FEATURES)) < TYPICAL, typical[random.integers(KINDS_OF_JOB, size=count)],
                      random.integers(BINS, size=(count, FEATURES)))
    names = [[f"f{feature:02}={value}" for value in range(BINS)] for feature in range(FEATURES)]
    return [[names[feature][value] for feature, value in enumerate(row)] for row in values.tolist()]


def run_berth(program: str, baskets: Path, out: Path, *flags: str) -> float:
    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = cpu_seconds()
    subprocess.run([program, "rules", baskets, "--format", "transactions", "--keyword", KEYWORD, "--quiet",
                    "--out", out, *flags], check=True)
    return cpu_seconds() - before


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))


def items_in(cell: str) -> frozenset[str]:
    return frozenset(cell.split("|"))


def run_pyfim(baskets: list[list[str]]) -> tuple[Itemsets, float]:
    least = -(-len(baskets) * SUPPORT_PERCENT // 100)
    before = time.process_time()
    found = fim.fpgrowth(baskets, target="s", supp=-least, zmax=MAX_ITEMS, report="a")
    seconds = time.process_time() - before
    return {frozenset(items): count for items, count in found}, seconds


def run_mlxtend(baskets: list[list[str]]) -> tuple[Itemsets, float]:
    table = pd.get_dummies(pd.DataFrame(baskets), prefix="", prefix_sep="")
    before = time.process_time()
    found = fpgrowth(table, min_support=SUPPORT_PERCENT / 100, use_colnames=True, max_len=MAX_ITEMS)
    seconds = time.process_time() - before
    return {frozenset(items): round(share * len(baskets))
            for items, share in zip(found["itemsets"], found["support"])}, seconds


def rules_of(itemsets: Itemsets, transactions: int) -> Rules:
    """Those with the keyword and a lift of 1.5 or more."""
    rules: Rules = set()
    for items, count in itemsets.items():
        for size in range(1, len(items) if KEYWORD in items else 0):
            for left in (frozenset(part) for part in itertools.combinations(items, size)):
                if 2 * count * transactions >= 3 * itemsets[left] * itemsets[items - left]:
                    rules.add((left, items - left))
    return rules


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("berth")
    parser.add_argument("--transactions", type=int, default=850_000)
    parser.add_argument("--without-mlxtend", action="store_true", help="it takes many minutes and gigabytes")
    arguments = parser.parse_args()

    baskets = draw_baskets(arguments.transactions)
    with tempfile.TemporaryDirectory() as scratch:
        file, out = Path(scratch, "baskets.txt"), Path(scratch, "out")
        file.write_text("".join(",".join(basket) + "\n" for basket in baskets))
        ours = run_berth(arguments.berth, file, out)
        run_berth(arguments.berth, file, out, "--no-prune", "--itemsets", "--no-report")
        itemsets = {items_in(row["items"]): int(row["count"]) for row in rows_of(out / "itemsets.csv")}
        rules = {(items_in(row["antecedent"]), items_in(row["consequent"])) for row in rows_of(out / "rules.csv")}

    print(f"{len(baskets):,} transactions, {len(itemsets):,} frequent itemsets, {len(rules):,} rules before pruning\n")
    print("| Miner | CPU time | Times berth's | Itemsets, counts and rules |\n|---|---:|---:|---|")
    print(f"| berth | {ours:.1f} s | 1 | |", flush=True)
    miners = {"pyfim": run_pyfim} if arguments.without_mlxtend else {"pyfim": run_pyfim, "mlxtend": run_mlxtend}
    all_same = True
    for name, run in miners.items():
        theirs, seconds = run(baskets)
        same = theirs == itemsets and rules_of(theirs, len(baskets)) == rules
        all_same &= same
        print(f"| {name} | {seconds:.1f} s | {seconds / ours:.1f} | {'the same' if same else 'DIFFER'} |", flush=True)
    return 0 if all_same else 1


if __name__ == "__main__":
    sys.exit(main())
