"""Runs every benchmark, and prints the tables of docs/performance.md.

usage: tables.py BUILD_FOLDER REPETITIONS
"""
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CN_NODES, HN_NODES = 2200, 440


@dataclass
class Result:
    seconds: float
    items: float
    label: str

    @property
    def millions_a_second(self) -> float:
        return self.items / self.seconds / 1e6

    def costs(self, other: "Result") -> float:
        """How many times the other's cost for each item."""
        return other.millions_a_second / self.millions_a_second


@dataclass
class Command:
    seconds: float
    mebibytes: float
    output: str


def run(arguments: list[str], repetitions: int) -> Command:
    """The quickest of some runs, by wall time."""
    runs = []
    for _ in range(repetitions):
        with tempfile.TemporaryFile("w+") as output:
            began = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(arguments, stdout=output).pid, 0)
            seconds = time.perf_counter() - began
            if status != 0:
                sys.exit(f"failed: {' '.join(arguments)}")
            output.seek(0)
            runs.append(Command(seconds, usage.ru_maxrss / 1024, output.read()))
    return min(runs, key=lambda each: each.seconds)


def run_benchmarks(build: Path, repetitions: int) -> dict[str, Result]:
    """The least CPU time of each, which other load disturbs least."""
    report = run([str(build / "bench/berth_bench"), "--benchmark_format=json", "--benchmark_min_time=0.1",
                  f"--benchmark_repetitions={repetitions}", "--benchmark_enable_random_interleaving"], 1)
    results: dict[str, Result] = {}
    for row in json.loads(report.output)["benchmarks"]:
        name = row["run_name"].removesuffix("/iterations:1")
        result = Result(row["cpu_time"] / 1000, row["items"], row.get("label", ""))
        if row["run_type"] == "iteration" and (name not in results or result.seconds < results[name].seconds):
            results[name] = result
    return results


class Program:
    def __init__(self, build: Path, scratch: Path, repetitions: int) -> None:
        self.path = str(build / "berth")
        self.out = scratch / "run"
        self.repetitions = repetitions

    def replay(self, trace: Path, policy: str, scale: int = 1) -> Command:
        settings = [f"workload.trace={trace}", f"scheduler.placement={policy}", "scheduler.start_latency=off",
                    f"cluster.pools.cn.count={CN_NODES * scale}", f"cluster.pools.hn.count={HN_NODES * scale}"]
        arguments = [self.path, "run", "dlrm", "--quiet", "--no-report", "--out", str(self.out)]
        return run(arguments + [f"--set={each}" for each in settings], self.repetitions * (1 if scale > 1 else 5))

    def synthesise(self, scale: int) -> Path:
        trace = self.out.with_name(f"synthetic_{scale}x.csv")
        run([self.path, "synth", "dlrm", "--quiet", "--scale", str(scale), "--out", str(trace)], 1)
        return trace

    def nodes_used(self) -> list[str]:
        with open(self.out / "placements.csv", newline="") as file:
            return [row["node"] for row in csv.DictReader(file)]


def print_table(title: str, columns: list[str], rows: list[list[str]]) -> None:
    print(f"\n### {title}\n")
    for row in [columns, ["---"] + ["---:"] * (len(columns) - 1)] + rows:
        print(f"| {' | '.join(row)} |")


def aim(what: str, value: float, unit: str, least: float | None = None, most: float | None = None) -> list[str]:
    is_met = (least is None or value >= least) and (most is None or value <= most)
    wanted = f"at least {least:g}" if least is not None else f"at most {most:g}"
    return [what, f"{value:.{3 if value < 1000 else 4}g}{unit}", wanted, "met" if is_met else "**missed**"]


def print_aims(results: dict[str, Result], commands: dict[str, Command], simpy: dict[str, Any]) -> None:
    best_fit, headroom = results["replay/best-fit"], results["replay/headroom"]
    rows = [
        aim("SIMD against scalar, `best-fit` batches",
            results["score/best-fit/scalar"].costs(results["score/best-fit/simd"]), "×", least=4),
        aim("DLRM with `best-fit`, millions of events a second", best_fit.millions_a_second, "", least=2),
        aim("`headroom` against `best-fit`", headroom.costs(best_fit), "×", most=3),
        aim("The naive simulator against the engine", results["replay/naive"].costs(best_fit), "×", least=20),
        aim("SimPy against the engine, `first-fit`",
            simpy["seconds"] / results["replay/first-fit"].seconds, "×", least=100),
        aim("The same as whole commands", commands["SimPy"].seconds / commands["`first-fit`"].seconds, "×", least=100),
    ]
    for policy, ordinary, prefix in [("best-fit", best_fit, ""), ("headroom", headroom, "headroom_")]:
        large = commands[f"`{policy}`, synthetic 100×"]
        rows += [
            aim(f"`{policy}`: an overloaded fleet, cost of an event",
                results[f"replay/{prefix}overloaded"].costs(ordinary), "×", most=10),
            aim(f"`{policy}`: every request differs, cost of an event",
                results[f"replay/{prefix}all_differ"].costs(ordinary), "×", most=10),
            aim(f"`{policy}`: synthetic 100×, whole command", large.seconds, " s", most=10),
            aim(f"`{policy}`: its memory", large.mebibytes / 1024, " GiB", most=2),
        ]
    print_table("Aims", ["Figure", "Measured", "Aim", ""], rows)


def print_results(results: dict[str, Result], commands: dict[str, Command]) -> None:
    policies = sorted(name.split("/")[1] for name in results if name.endswith("/simd"))
    print_table("Policies", ["Millions a second", "DLRM events", "Candidates, scalar", "Candidates, SIMD"], [
        [f"`{policy}`"] + [f"{results[name].millions_a_second:.3g}".replace("e+03", "e3") for name in
                           (f"replay/{policy}", f"score/{policy}/scalar", f"score/{policy}/simd")]
        for policy in policies])
    others = sorted(name for name in results if name.split("/")[1] not in policies)
    print_table("Other benchmarks", ["Benchmark", "Input", "Time (ms)", "Millions of items a second"], [
        [f"`{name}`", results[name].label or "synthetic", f"{results[name].seconds * 1000:,.1f}",
         f"{results[name].millions_a_second:.3g}"] for name in others])
    print_table("Whole commands", ["DLRM from a file to a run folder", "Time (s)", "Memory (MiB)"], [
        [name, f"{each.seconds:.3f}", f"{each.mebibytes:,.0f}"] for name, each in commands.items()])


def main(build: Path, repetitions: int) -> None:
    real = Path(os.environ.get("BERTH_DATA", "")) / "dlrm-v2025/disaggregated_DLRM_trace.csv"
    with tempfile.TemporaryDirectory() as scratch:
        berth = Program(build, Path(scratch), repetitions)
        trace = real if real.exists() else berth.synthesise(1)
        baseline = [sys.executable, str(Path(__file__).with_name("simpy_replay.py"))]
        commands = {"SimPy": run(baseline + [str(trace), str(CN_NODES), str(HN_NODES)], repetitions),
                    "`first-fit`": berth.replay(trace, "first-fit")}
        simpy = json.loads(commands["SimPy"].output)
        if simpy["nodes"] != berth.nodes_used():
            sys.exit("the SimPy baseline and berth place instances differently")
        for scale in (1, 10, 100):
            file, suffix = (trace, "") if scale == 1 else (berth.synthesise(scale), f", synthetic {scale}×")
            for policy in ("best-fit", "headroom"):
                commands[f"`{policy}`{suffix}"] = berth.replay(file, policy, scale)
    results = run_benchmarks(build, repetitions)

    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{os.cpu_count()} cores of {model[1] if model else 'an unnamed CPU'}; the best of {repetitions} repetitions;"
          f" the {'real' if real.exists() else 'synthetic'} DLRM trace.")
    print_aims(results, commands, simpy)
    print_results(results, commands)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
