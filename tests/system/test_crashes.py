"""Kills berth, or fills its disk, at each system call that changes a file, and looks at what is left."""
import itertools
import shutil
import signal
import subprocess

from harness import BERTH, Scratch

WRITING = ["mkdir", "mkdirat", "write", "link", "linkat", "symlink", "symlinkat", "rename", "renameat", "renameat2"]
REMOVING = ["unlink", "unlinkat", "rmdir"]
LIKE_NFS = {"renameat2": "error=EINVAL"}
LIKE_FAT = {**LIKE_NFS, **dict.fromkeys(["link", "linkat", "symlink", "symlinkat"], "error=EPERM")}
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
        return self.call("strace", "-f", "-o", "calls", f"--trace={calls}", *injections, BERTH, *command, status=None)

    def crashes(self, command, file_system):
        """Yields each fault's name and the command's status, always starting from the present content of out."""
        shutil.copytree(self.folder / "out", self.folder / "kept")
        faults = [(call, "signal=KILL:when={}") for call in WRITING + REMOVING]
        faults += [(call, "error=ENOSPC:when={}+") for call in WRITING]
        statuses = set()
        for call, fault in faults:
            for count in itertools.count(1) if call not in file_system else []:
                shutil.rmtree(self.folder / "out")
                shutil.copytree(self.folder / "kept", self.folder / "out")
                status = self.traced({**file_system, call: fault.format(count)}, command).returncode
                if status == 0 and "ENOSPC" not in (self.folder / "calls").read_text():
                    break
                statuses.add(status)
                yield f"{call} {fault.format(count)}", status
        self.assertIn(-signal.SIGKILL, statuses)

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

    def survives(self, *command, before=(), after=(), own_file=None, file_system={}):
        old, new, later = self.prepare(command, before, after, own_file)
        seen = set()
        for fault, status in self.crashes(later, file_system):
            left = self.result_in("out")
            self.assertTrue(left in (old, new), f"{fault}: {sorted(left)}")
            self.assertTrue(left == new or status != 0, fault)
            seen.add("old" if left == old else "new")
            if self.links():
                seen.add("links")
                self.assertEqual(self.traced(file_system, later).returncode, 0, fault)
                self.assertEqual((self.result_in("out"), self.links()), (new, []), fault)
        self.assertEqual(seen, {"old", "new"} | ({"links"} if file_system or command[0] == "sweep" else set()))
        self.assertEqual(list(self.folder.glob(".berth-partial-*")), [])

    def links(self):
        return [path for path in (self.folder / "out").rglob("*") if path.is_symlink()]

    def test_run(self):
        self.survives("run", "s.yaml")

    def test_sweep(self):
        self.survives("sweep", "s.yaml")

    def test_sweep_that_drops_its_report_beside_a_file_of_the_users(self):
        self.survives("sweep", "s.yaml", after=["--no-report"], own_file="figures/mine.svg")

    def test_run_that_gains_a_report_on_nfs(self):
        self.survives("run", "s.yaml", before=["--no-report"], file_system=LIKE_NFS)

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
        self.assertEqual(self.result_in("out"), new)

    def test_a_folder_with_links_can_be_moved_and_read_but_is_no_input(self):
        old, new, later = self.prepare(["run", "s.yaml", "--no-report"], [], [])
        self.traced({**LIKE_NFS, "rename": "signal=KILL:when=8", "renameat": "signal=KILL:when=8"}, later)
        self.assertTrue((self.folder / "out/nodes.csv").is_symlink())
        (self.folder / "out").rename(self.folder / "moved")
        self.assertEqual(self.result_in("moved"), old)
        self.assertIn("finished", self.berth("explain", "moved", "c").stdout)
        refusal = self.berth("sweep", "s.yaml", "--out", "moved", "--set", "cluster.nodes=moved/nodes.csv", status=2)
        self.assertIn("would remove the input", refusal.stderr)

    def test_plan(self):
        self.survives("plan", "s.yaml")

    def test_waste(self):
        self.survives("waste", "jobs.csv")
