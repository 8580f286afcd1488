"""Input that is too large is refused by the name of its limit, within a cap on memory and on CPU time."""
import gzip
import io
import resource
import tarfile
import zipfile

from harness import Scratch

HEADER = "job,submit,duration,gpu\n"
FLEET = "cluster: {pools: [{name: n, count: 1, gpus: 1}]}\n"


def with_caps():
    resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))  # stops a runaway; it is no measure of speed


class Limits(Scratch):
    def setUp(self):
        super().setUp()
        self.write("jobs.csv", HEADER + "a,0,10,1\n")
        self.write("s.yaml", "workload: {trace: jobs.csv}\n" + FLEET)

    def refuses(self, message, *arguments):
        self.assertRegex(self.berth(*arguments, status=2, preexec_fn=with_caps).stderr, message)
        self.assertFalse((self.folder / "runs").exists())

    def test_the_caps_leave_room_for_a_run(self):
        self.assertIn("1 finished", self.berth("run", "s.yaml", preexec_fn=with_caps).stdout)

    def test_an_excerpt_reserves_no_room_for_the_whole_log(self):
        self.write("log.swf", "; MaxRecords: 4000000\n1 0 5 100 16 -1 -1 16 600 -1 1 1 1 1 1 1 -1 -1\n")
        self.assertIn('"total": 1', self.berth("analyze", "log.swf", "--json", preexec_fn=with_caps).stdout)

    def test_a_billion_nodes(self):
        self.refuses("5,?000,?000", "run", "s.yaml", "--set", "cluster.pools.n.count=1000000000")
        pools = ", ".join(f"{{name: p{pool}, count: 5000000}}" for pool in range(200))
        self.refuses("5,?000,?000", "run", "s.yaml", "--set", f"cluster.pools=[{pools}]")
        for rows in ("n,1000000000,8\n", "".join(f"n{row},4000000,8\n" for row in range(250))):
            self.write("nodes.csv", "node,count,gpus\n" + rows)
            self.refuses("nodes.csv:.*5,?000,?000", "run", "s.yaml", "--set", "cluster.nodes=nodes.csv")

    def test_a_trillion_runs(self):
        self.refuses("limit of 1,000,000", "sweep", "s.yaml", "--set", "sweep.seed={from: 1, to: 1e12}")
        axes = ("seed", "workload.limit", "cluster.pools.n.count")
        self.refuses("limit of 1,000,000", "sweep", "s.yaml",
                     *(f"--set=sweep.{axis}={{from: 1, to: 10000}}" for axis in axes))

    def test_an_alias_bomb(self):
        levels = [f"l{level}: &l{level} [{', '.join([f'*l{level - 1}'] * 10)}]" for level in range(1, 13)]
        self.write("bomb.yaml", "\n".join(["l0: &l0 x", *levels]))
        self.refuses("bomb.yaml:.*limit of 200000 values", "run", "bomb.yaml")
        self.write("deep.yaml", "[" * 500_000)
        self.refuses("deep.yaml:.*32 levels", "run", "deep.yaml")

    def test_a_stray_comma_that_yaml_cpp_would_read_for_ever(self):
        for text in (",", "{seed: 1},", "seed: 1\n---\n, x"):
            self.write("comma.yaml", text)
            self.refuses("comma.yaml:[13]: .*stray comma", "run", "comma.yaml")
        self.refuses("--set: .*stray comma", "run", "s.yaml", "--set", "seed=[1],")

    def test_an_archive_bomb(self):
        megabyte = gzip.compress((b" " * 1023 + b"\n") * 1024)
        once = gzip.compress(HEADER.encode()) + megabyte * 100_000
        (self.folder / "bomb.csv.gz.gz").write_bytes(gzip.compress(once))
        self.refuses("bomb.csv.*limit", "analyze", "bomb.csv.gz.gz")
        layers = HEADER.encode()
        for _ in range(50):
            layers = gzip.compress(layers)
        (self.folder / "onion.gz").write_bytes(layers)
        self.refuses("onion.*limit", "analyze", "onion.gz")

    def test_a_gigabyte_line(self):
        start = HEADER + "".join(f"j{job},0,10,1\n" for job in range(5000))
        megabyte = b"x" * (1 << 20)
        with open(self.folder / "long.csv", "wb") as file:
            file.write(start.encode() + megabyte * 32)
            file.truncate(1 << 30)  # the rest is a hole, which takes no room
        self.refuses("long.csv:5002: .*16 MiB", "analyze", "long.csv")
        self.refuses("long.csv: .*limit of 1 MiB", "run", "long.csv")

    def test_times_that_overflow(self):
        limit = r"10,?000,?000,?000|10\^10|1e\+?10"
        for row in ("a,1e19,1,1", "a,0,9223372036854775807,1"):
            self.write("far.csv", HEADER + row + "\n")
            self.refuses(f"far.csv:2: .*({limit})", "run", "s.yaml", "--set", "workload.trace=far.csv")
        self.refuses(limit, "run", "s.yaml", "--set", "scheduler.start_latency=1e30w")
        self.write("far.csv", HEADER + "a,900000000,1,1\n")
        self.refuses(limit, "run", "s.yaml", "--set", "workload={trace: far.csv, load: 0.000001}")

    def test_times_that_overflow_only_in_a_queue(self):
        self.write("jobs.csv", HEADER + "".join(f"j{job},0,9000000000s,1\n" for job in range(5000)))
        self.refuses("limit of 36 million years", "run", "s.yaml", "--set", "workload.load.copies=30")

    def test_archive_entries_never_reach_the_file_system(self):
        content = (HEADER + "a,0,10,1\n").encode()
        with zipfile.ZipFile(self.folder / "up.zip", "w") as archive:
            archive.writestr("a/../../escaped.csv", content)
        with tarfile.open(self.folder / "root.tar", "w") as archive:
            entry = tarfile.TarInfo(str(self.folder / "escaped.csv"))
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
        before = set(self.folder.rglob("*"))
        self.assertIn('"total": 1', self.berth("analyze", "root.tar", "--json").stdout)
        self.berth("analyze", "up.zip", "--json", status=None)
        self.assertEqual(set(self.folder.rglob("*")), before)
        self.assertFalse((self.folder.parent / "escaped.csv").exists())
