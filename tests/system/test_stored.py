"""The folders under tests/stored/ are as a release wrote them. They are never made again or edited."""
import csv
import json
import shutil

from harness import SOURCE, Scratch

WRITTEN_IN = "/data/example"


def holds(new, old):
    """Later versions may add keys, and nothing else."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


# By key and stored value. Seeds that change nothing had an interval, and the stored sweep's oracle had no caveat.
CHANGED_IN_FORMAT_2 = [("format", 1, 2), ("format", "1", "2"), ("ci95", 0, None),
                       ("caveats", [], ["The scheduler was told real durations"])]


def in_format_2(old, key=None):
    for name, before, after in CHANGED_IN_FORMAT_2:
        if (name, before) == (key, old):
            return after
    if isinstance(old, dict):
        return {name: in_format_2(value, name) for name, value in old.items()}
    return [in_format_2(item) for item in old] if isinstance(old, list) else old


class Stored(Scratch):
    name = ""

    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "tests/stored" / self.name, self.folder, dirs_exist_ok=True)
        for scenario in self.folder.glob("*/scenario.yaml"):
            scenario.write_text(scenario.read_text().replace(WRITTEN_IN, str(self.folder)))

    def read(self, path):
        with open(self.folder / path, newline="") as file:
            return json.load(file) if path.endswith(".json") else list(csv.DictReader(file))


class Format2(Stored):
    name = "format-2"

    def test_each_kind_gives_the_same_figures_and_can_be_replaced(self):
        for command in ("run", "sweep", "plan"):
            stored = self.read(f"{command}/summary.json")
            self.berth(command, f"{command}/scenario.yaml", "--out", command)
            self.assertTrue(holds(self.read(f"{command}/summary.json"), stored), command)

    def test_a_run_is_explained_and_mined(self):
        self.assertEqual(json.loads(self.berth("explain", "run", "late", "--json").stdout)["waited"], 90)
        self.assertIn("8 jobs", self.berth("rules", "run").stdout)


class Format1(Stored):
    name = "format-1"

    def gives_again(self, command, *files):
        """Format 1 took its means over the whole run, which a period now has to say."""
        whole_run = f"period={{from: 0, to: {self.read('run/summary.json')['makespan']}s}}"
        done = self.berth(command, f"{command}/scenario.yaml", "--set", whole_run, "--out", "again")
        self.assertNotIn("changed", done.stderr)
        for name in files:
            self.assertTrue(holds(self.read(f"again/{name}"), in_format_2(self.read(f"{command}/{name}"))), name)
        self.berth(command, "again/scenario.yaml", "--out", command)

    def test_a_run_gives_the_same_figures_and_can_be_replaced(self):
        self.gives_again("run", "summary.json", "jobs.csv", "placements.csv", "nodes.csv", "timeline.csv")

    def test_a_sweep_gives_the_same_figures_and_can_be_replaced(self):
        self.gives_again("sweep", "summary.json", "runs.csv")

    def test_a_plan_gives_the_same_fleet_and_can_be_replaced(self):
        self.gives_again("plan", "summary.json")

    def test_a_run_is_explained_and_mined_and_its_nodes_are_read(self):
        explained = self.berth("explain", "run", "late", "--json")
        self.assertEqual(json.loads(explained.stdout)["waited"], 90)
        self.assertNotIn("not the stored one", explained.stderr)
        mined = self.berth("rules", "run")
        self.assertIn("8 jobs", mined.stdout)
        for done in (explained, mined):
            self.assertIn("the folder is of format 1", done.stderr)
        again = self.berth("run", "run/scenario.yaml", "--set", "cluster.nodes=run/nodes.csv", "--json")
        self.assertEqual(json.loads(again.stdout)["wait"], self.read("run/summary.json")["wait"])

    def test_a_sweep_that_is_resumed_reuses_no_run(self):
        self.assertIn("4 done now, 0 reused", self.berth("sweep", "sweep/scenario.yaml", "--out", "sweep").stdout)

    def test_a_later_format_is_refused(self):
        self.write("run/summary.json", '{"format": 99}')
        for command in (["explain", "run", "late"], ["rules", "run"]):
            self.assertIn("a newer berth wrote this folder", self.berth(*command, status=2).stderr)
