"""A report stays small however many jobs and names a trace has, and still shows its peaks."""
import csv

from harness import Scratch

SCENARIO = """
workload: {trace: jobs.csv}
cluster:
  pools: [{count: 100, gpus: 8}]
  topology: {nodes_per_rack: 10}
scheduler:
  quotas: {default: 1000}
"""
JOBS, SPIKE = 120_000, 500


class ReportSize(Scratch):
    def test_many_jobs_and_names(self):
        rows = ["job,submit,start,duration,gpu,gpu_util,role,app,user,group,gpu_model,status"]
        names = [",".join([f"name{name}"] * 6) for name in range(2000)]
        rows += [f"j{job},{10 * job},{10 * job},{15 + job % 13},1,{job % 90},{names[job % 2000]}"
                 for job in range(JOBS)]
        rows += [f"spike{job},700002,700002,1,1,0,{names[0]}" for job in range(SPIKE)]
        self.write("jobs.csv", "\n".join(rows))
        self.write("s.yaml", SCENARIO)
        for command, *arguments in (["run", "s.yaml"], ["analyze", "jobs.csv"], ["waste", "jobs.csv"],
                                    ["rules", "jobs.csv", "--keyword", "idle", "--min-support", 0.001]):
            self.berth(command, *arguments, "--out", command)
            self.assertLess((self.folder / command / "report.html").stat().st_size, 5_000_000, command)
        self.assertIn("The first 7 of 2000", (self.folder / "analyze/report.html").read_text())
        with open(self.folder / "run/figures/concurrency.csv", newline="") as file:
            points = list(csv.reader(file))[1:]
        self.assertLess(len(points), JOBS / 2)
        self.assertGreaterEqual(max(float(point[-1]) for point in points), SPIKE)
