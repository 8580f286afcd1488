"""What one reader makes of a row, another makes of it too."""
import json

from harness import Scratch


class ReadersAgree(Scratch):
    def test_a_grand_total_is_refused(self):
        self.write("jobs.csv", "job,submit,duration,gpu\na,0,9,1\nGrand Total,0,9,1\n")
        self.write("pai_sensor_table.csv", "job_name,task_name,gpu_wrk_util,avg_gpu_wrk_mem\na,w,5,1\nTotals,,5,1\n")
        self.assertIn("sums the others", self.berth("analyze", "jobs.csv", status=2).stderr)
        self.assertIn("sums the others", self.berth("waste", "pai_sensor_table.csv", status=2).stderr)

    def test_a_suspended_job_has_not_ended(self):
        self.write("jobs.csv", "job,submit,start,end,gpu,status\na,0,0,3600,1,done\nb,0,0,,1,SUSPENDED\n")
        run = self.berth("run", "demo", "--set", "workload.trace=jobs.csv",
                         "--set", "cluster.pools={count: 1, gpus: 2}", "--set", "scheduler.start_latency=off", "--json")
        self.assertEqual(json.loads(run.stdout)["gpu_hours_served"], 2)

    def test_rules_see_the_readings_that_waste_does_also_in_a_list_of_workloads(self):
        self.write("in/log.csv", "id_job,id_user,cpus_req,mem_req,state,timelimit,time_submit,time_start,time_end,"
                                 "tres_alloc,tres_req\n1,1,1,1,3,9,10,11,12,1002=1,\n2,1,1,1,3,9,10,11,12,1002=1,\n")
        self.write("in/readings.csv", "id_job,avgsmutilization_pct,powerusage_watts_avg\n1,0,30\n2,80,200\n")
        self.write("s.yaml", "workload: [{name: only, trace: in}]")
        self.assertEqual(json.loads(self.berth("waste", "in", "--json").stdout)["util"]["mean"], 40)
        for trace in ("in", "s.yaml"):
            self.assertIn("GPU Power = Bin1", self.berth("rules", trace, "--keyword", "idle", "--json").stdout)
