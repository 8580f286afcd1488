"""The JSON Schema judges scenarios as berth does."""
import json

import jsonschema
import yaml

from harness import SOURCE, Scratch

BASE = {"workload": {"trace": "jobs.csv"}, "cluster": {"pools": [{"count": 1, "gpus": 1}]}}

SOUND = """
- {seed: 7, scheduler: null}
- workload: {trace: jobs.csv, load: 2, window: {from: 0, to: 1.5 h}, gpu_sharing: no}
- workload: [{name: 1, trace: jobs.csv, priority: -2}]
- cluster: {pools: {count: 1, gpus: 1, memory: 1.5Ti, disk: 500GB, labels: {ssd: true}, accepts: []}}
- scheduler: {placement: {name: best-fit, gpu: 8}, start_latency: off, checkpoint: 10min}
- scheduler: {placement: spread, estimator: {column: duration}, queue: sjf}
"""

FAULTY = """
- {sede: 7}
- {seed: 1.5}
- workload: {trace: jobs.csv, synthetic: dlrm}
- workload: [{trace: jobs.csv}]
- workload: {trace: jobs.csv, sample: 2}
- workload: {trace: jobs.csv, window: {to: 90}}
- cluster: {pools: [{gpus: 1}]}
- cluster: {pools: [{count: 1, memory: 512G}]}
- cluster: {pools: [{count: 1, idle_power: 100W}]}
- scheduler: {placement: best-fat}
- scheduler: {placement: {name: first-fit, gpu: 8}}
- scheduler: {queue: random}
- scheduler: {preemption: maybe}
"""


class Schema(Scratch):
    def setUp(self):
        super().setUp()
        schema = json.loads(self.berth("schema").stdout)
        jsonschema.Draft7Validator.check_schema(schema)
        self.validator = jsonschema.Draft7Validator(schema)
        self.write("jobs.csv", "job,submit,duration,gpu\na,0,10,1\n")

    def test_both_accept_and_refuse_the_same(self):
        for cases, is_sound in ((SOUND, True), (FAULTY, False)):
            for change in yaml.safe_load(cases):
                with self.subTest(change):
                    self.assertEqual(self.validator.is_valid(BASE | change), is_sound)
                    self.write("s.yaml", yaml.safe_dump(BASE | change))
                    self.berth("run", "s.yaml", "--no-report", status=0 if is_sound else 2)

    def test_bundled_and_stored_scenarios_pass(self):
        self.berth("run", "failures", "--no-report")
        self.berth("plan", "rack-loss-plan", "--no-report")
        self.berth("sweep", "demo-sweep", "--seed", 1, "--no-report")
        stored = list(self.folder.glob("runs/*/scenario.yaml"))
        self.assertEqual(len(stored), 3)
        for path in [*SOURCE.glob("configs/*.yaml"), SOURCE / "examples/plugin/scenario.yaml", *stored]:
            with self.subTest(path):
                self.validator.validate(yaml.safe_load(path.read_text()))

    def test_a_plan_is_checked(self):
        self.assertFalse(self.validator.is_valid(BASE | {"plan": {"survive": "pod"}}))
        self.assertFalse(self.validator.is_valid(BASE | {"plan": {"policies": ["mine"]}}))
        self.assertTrue(self.validator.is_valid(BASE | {"plan": {"policies": ["mine"]}, "plugins": "mine.so"}))
