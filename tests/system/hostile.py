"""A trace whose every name tries to be more than text, and the result of each command for it."""
import csv
import io

from harness import Scratch

MARKUP = "</script><img src=x onerror=document.title='taken'>"
NAMES = [MARKUP, "=HYPERLINK(\"x\")", "@SUM(1)", "\x1b[2J\x7f", "]]>&amp;<svg onload=alert(1)>"]
SCENARIO = """
workload: {trace: jobs.csv}
cluster:
  pools: [{name: "<b>pool", count: 3, gpus: 4, gpu_model: "=<i>", price: 1}]
  topology: {nodes_per_rack: 2}
sweep:
  scheduler.placement: [first-fit, {label: "=<img src=x>", value: spread}]
  seed: [1, 2]
plan: {targets: {wait.max: 100s}}
"""
COMMANDS = {"run": ["s.yaml"], "sweep": ["s.yaml"], "plan": ["s.yaml"], "analyze": ["jobs.csv"], "waste": ["jobs.csv"],
            "rules": ["jobs.csv", "--keyword", "idle", "--with", "User Name"]}


class Hostile(Scratch):
    def setUp(self):
        super().setUp()
        table = io.StringIO()
        rows = csv.writer(table)
        rows.writerow("job app role user group status gpu_model submit start duration gpu gpu_util".split())
        for job in range(60):
            name = NAMES[job % len(NAMES)]
            rows.writerow([f"{name}{job}", *[name] * 6, job, job + 1, 40 + job, 1, 0 if name == MARKUP else job])
        self.write("jobs.csv", table.getvalue())
        self.write("s.yaml", SCENARIO)
        self.printed = {command: self.berth(command, *arguments, "--out", command)
                        for command, arguments in COMMANDS.items()}
