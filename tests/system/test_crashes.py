"""Kills berth, or fills its disk, at each system call that changes a file, and looks at what is left."""
import itertools
import shutil
import subprocess

from harness import BERTH, Scratch

WRITING = ["mkdir", "mkdirat", "write", "link", "linkat", "rename", "renameat", "renameat2"]
REMOVING = ["unlink", "unlinkat", "rmdir"]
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

    def survives(self, *command):
        earlier = [*command, "--jobs", 1, "--out", "out"]
        later = [*earlier, "--set", "workload.limit=2"]
        self.berth(*earlier)
        old = self.result_in("out")
        shutil.copytree(self.folder / "out", self.folder / "kept")
        self.berth(*later)
        new = self.result_in("out")
        self.assertNotEqual(old, new)

        seen = set()
        faults = [(call, "signal=KILL:when={}") for call in WRITING + REMOVING]
        faults += [(call, "error=ENOSPC:when={}+") for call in WRITING]
        for call, fault in faults:
            for count in itertools.count(1):
                shutil.rmtree(self.folder / "out")
                shutil.copytree(self.folder / "kept", self.folder / "out")
                done = self.call("strace", "-f", "-o", "calls", "-e", f"trace=?{call}",
                                 "-e", f"inject=?{call}:{fault.format(count)}", BERTH, *later, status=None)
                left = self.result_in("out")
                self.assertTrue(left in (old, new), f"{call} {fault.format(count)}: {sorted(left)}")
                self.assertTrue(left == new or done.returncode != 0)
                if done.returncode == 0 and "INJECTED" not in (self.folder / "calls").read_text():
                    break
                seen.add("old" if left == old else "new")
        self.assertEqual(seen, {"old", "new"})
        self.assertEqual(list(self.folder.glob(".berth-partial-*")), [])

    def test_run(self):
        self.survives("run", "s.yaml")

    def test_sweep(self):
        self.survives("sweep", "s.yaml")

    def test_plan(self):
        self.survives("plan", "s.yaml")

    def test_waste(self):
        self.survives("waste", "jobs.csv")
