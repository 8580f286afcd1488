"""Kills berth, or fills its disk, at each system call that changes a file, and looks at what is left."""
import collections
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from harness import BERTH, Scratch

RENAMING = ["rename", "renameat", "renameat2"]
WRITING = ["mkdir", "mkdirat", "write", "fsync", "link", "linkat", "symlink", "symlinkat", *RENAMING]
REMOVING = ["unlink", "unlinkat", "rmdir"]
LIKE_FAT = dict.fromkeys(["link", "linkat", "symlink", "symlinkat"], "error=EPERM")
Call = collections.namedtuple("Call", "name number paths")  # the number counts the calls of that name in one thread
SCENARIO = """
workload: {trace: jobs.csv}
cluster: {pools: [{name: n, count: 2, gpus: 2}]}
sweep: {scheduler.placement: [first-fit, spread]}
plan: {targets: {wait.max: 0s}, policies: headroom, loads: 1}
"""


class Crashes(Scratch):
    def setUp(self):
        super().setUp()
        if not shutil.which("strace") or subprocess.run(["strace", "true"], capture_output=True).returncode:
            self.skipTest("strace is missing, or may not trace here")
        self.write("jobs.csv", "job,submit,duration,gpu,gpu_util\na,0,10,1,5\nb,1,10,2,0\nc,2,5,2,90\n")
        self.write("s.yaml", SCENARIO)

    def traced(self, faults, command):
        injections = [f"--inject=?{call}:{fault}" for call, fault in faults.items()]
        calls = ",".join(f"?{call}" for call in WRITING + REMOVING)
        return self.call("strace", "-f", "-y", "-s0", "-o", "calls", f"--trace={calls}", *injections, BERTH, *command,
                         status=None)

    def calls_of(self, command, file_system={}):
        self.assertEqual(self.traced(file_system, command).returncode, 0)
        counts = collections.Counter()
        calls = []
        for thread, name, arguments in re.findall(r"^(\d+) +(\w+)\((.*)", (self.folder / "calls").read_text(), re.M):
            counts[thread, name] += 1
            paths = [quoted or opened for quoted, opened in re.findall(r'"([^"]*)"|\d<(/[^>]*)>', arguments)]
            calls.append(Call(name, counts[thread, name], [self.folder / path for path in paths if path]))
        return calls

    def crashes(self, command, file_system={}):
        """Yields each fault's name and the command's status, always starting from the present content of out."""
        out, kept = self.folder / "out", self.folder / "kept"
        if out.exists():
            shutil.copytree(out, kept)
        calls = {call[:2] for call in self.calls_of(command, file_system) if call.name not in file_system}
        statuses = set()
        for name, number in sorted(calls):
            for fault in [f"signal=KILL:when={number}"] + [f"error=ENOSPC:when={number}+"] * (name in WRITING):
                shutil.rmtree(out, ignore_errors=True)
                if kept.exists():
                    shutil.copytree(kept, out)
                status = self.traced({name: fault, **file_system}, command).returncode
                statuses.add(status)
                yield f"{name} {fault}", status
        self.assertLessEqual({-signal.SIGKILL, 1}, statuses)

    def prepare(self, command, before, after, own_file=None):
        """Leaves the earlier result in out. Returns it, the later result, and the command that makes that."""
        earlier = [*command, "--jobs", 1, "--out", "out", *before]
        later = [*command, "--jobs", 1, "--out", "out", "--set", "workload.limit=2", *after]
        results = []
        for arguments in (later, earlier):
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            self.berth(*arguments)
            if own_file:
                self.write(f"out/{own_file}", "mine")
            results.append(self.result_in("out"))
        new, old = results
        self.assertNotEqual(old, new)
        return old, new, later

    def survives(self, *command, before=(), after=(), own_file=None, is_new=False):
        old, new, later = self.prepare(command, before, after, own_file)
        if is_new:
            shutil.rmtree(self.folder / "out")
            old = {}
        seen = set()
        for fault, status in self.crashes(later):
            left = self.result_in("out")
            self.assertTrue(left in (old, new), f"{fault}: {sorted(left)}")
            self.assertTrue(left == new or status != 0, fault)
            seen.add("old" if left == old else "new")
            if self.links():
                seen.add("links")
                self.berth(*later)
                self.assertEqual((self.result_in("out"), self.links()), (new, []), fault)
        self.assertEqual(seen, {"old", "new"} | (set() if is_new else {"links"}))
        self.berth(*later)
        hidden = {path.name for path in self.folder.glob(".berth-*")} | set(os.listdir(self.folder / "out"))
        self.assertEqual({name for name in hidden if name.startswith(".")} - {".berth-runs"}, {".berth-result"})

    def links(self):
        return [path for path in (self.folder / "out").rglob("*") if path.is_symlink()]

    def renames_to(self, calls, name):
        return [at for at, call in enumerate(calls) if call.name in RENAMING and call.paths[-1] == self.folder / name]

    def assert_synced(self, calls, folder, names=(".",)):
        synced = {call.paths[0] for call in calls if call.name == "fsync"}
        self.assertEqual({self.folder / folder / name for name in names} - synced, set())

    def all_in(self, name):
        return {".", "figures", ".berth-result", *self.result_in(name)}

    def test_a_new_folder_is_synced_before_it_is_renamed(self):
        calls = self.calls_of(["run", "s.yaml", "--out", "out"])
        at, = self.renames_to(calls, "out")
        staging = calls[at].paths[0]
        written = max(n for n, call in enumerate(calls)
                      if call.name == "write" and staging in Path(*call.paths).parents)
        self.assert_synced(calls[written:at], staging, self.all_in("out"))
        self.assert_synced(calls[at:], ".")

    def test_each_step_of_a_replacement_is_synced_before_the_next(self):
        self.berth("sweep", "s.yaml", "--out", "out")
        calls = self.calls_of(["sweep", "s.yaml", "--out", "out", "--seed", 2])
        shows_earlier, shows_later = self.renames_to(calls, "out/.berth-change/shown")
        moves = sorted(at for name in self.result_in("out") for at in self.renames_to(calls, f"out/{name}"))
        detours, files = [at for at in moves if at < shows_later], [at for at in moves if at > shows_later]
        for result in ("earlier", "later"):
            self.assert_synced(calls[:shows_earlier], f"out/.berth-change/{result}", self.all_in("out"))
        self.assert_synced(calls[:shows_earlier], max((self.folder / "out/.berth-runs").glob("*.runs")))
        self.assert_synced(calls[shows_earlier:detours[0]], "out", [".", ".berth-change"])
        self.assert_synced(calls[detours[-1]:shows_later], "out", [".", "figures"])
        self.assert_synced(calls[shows_later:files[0]], "out/.berth-change")
        cleared = next(at for at in range(files[-1], len(calls)) if calls[at].name in REMOVING)
        self.assert_synced(calls[files[-1]:cleared], "out", [".", "figures"])

    def test_a_single_file_is_synced_before_it_is_renamed(self):
        calls = self.calls_of(["synth", "dlrm", "--scale", 0.01, "--out", "out.csv"])
        at, = self.renames_to(calls, "out.csv")
        self.assert_synced(calls[:at], calls[at].paths[0])
        self.assert_synced(calls[at:], ".")

    def test_runs_that_end_together_leave_one_result(self):
        commands = [[BERTH, "run", "s.yaml", "--quiet", "--out", "out", "--seed", str(seed)] for seed in range(6)]
        for _ in range(2):
            runs = [subprocess.Popen(command, cwd=self.folder, env=self.environment) for command in commands]
            self.assertEqual([run.wait() for run in runs], [0] * len(runs))
        self.berth("run", "out/scenario.yaml", "--out", "again")
        self.assertEqual(sorted(os.listdir(self.folder / "out")), sorted(os.listdir(self.folder / "again")))
        self.assertEqual(self.result_in("out")["summary.json"], self.result_in("again")["summary.json"])

    def test_first_run(self):
        self.survives("run", "s.yaml", is_new=True)

    def test_run(self):
        self.survives("run", "s.yaml")

    def test_sweep(self):
        self.survives("sweep", "s.yaml")

    def test_sweep_that_drops_its_report_beside_a_file_of_the_users(self):
        self.survives("sweep", "s.yaml", after=["--no-report"], own_file="figures/mine.svg")

    def test_run_that_gains_a_report(self):
        self.survives("run", "s.yaml", before=["--no-report"])

    def test_without_links_results_never_mix_and_a_copy_is_kept(self):
        old, new, later = self.prepare(["run", "s.yaml", "--no-report"], [], [])
        copies = 0
        for fault, _ in self.crashes(later, LIKE_FAT):
            left = self.result_in("out")
            if left not in (old, new):
                self.assertTrue(left.items() <= old.items() or left.items() <= new.items(), fault)
                self.assertEqual(self.result_in("out/.berth-change/earlier"), old, fault)
                copies += 1
        self.assertGreater(copies, 0)
        self.assertEqual(self.traced(LIKE_FAT, later).returncode, 0)
        self.assertEqual(self.result_in("out"), new)

    def test_a_folder_with_links_can_be_moved_and_read_but_is_no_input(self):
        old, new, later = self.prepare(["run", "s.yaml", "--no-report"], [], [])
        self.traced(dict.fromkeys(RENAMING, "signal=KILL:when=9"), later)
        self.assertTrue((self.folder / "out/nodes.csv").is_symlink())
        (self.folder / "out").rename(self.folder / "moved")
        self.assertEqual(self.result_in("moved"), old)
        self.assertIn("finished", self.berth("explain", "moved", "c").stdout)
        refusal = self.berth("run", "s.yaml", "--out", "moved", "--set", "cluster.nodes=moved/nodes.csv", status=2)
        self.assertIn("would remove the input", refusal.stderr)

    def test_plan(self):
        self.survives("plan", "s.yaml", is_new=True)

    def test_waste(self):
        self.survives("waste", "jobs.csv", is_new=True)
