"""Runs the built program in a scratch folder."""
import os
import random
import subprocess
import tempfile
import unittest
from datetime import datetime, timedelta
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BERTH_BUILD", SOURCE / "build"))
BERTH = BUILD / "berth"


class Scratch(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="berth-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.environment = {**os.environ, "BERTH_CACHE": str(self.folder / "cache")}

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def call(self, *command, status=0, **options):
        """`status` None takes any."""
        done = subprocess.run([str(word) for word in command], cwd=self.folder, env=self.environment,
                              capture_output=True, text=True, errors="surrogateescape", **options)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}{done.stderr}")
        return done

    def berth(self, *arguments, **options):
        return self.call(BERTH, *arguments, **options)

    def result_in(self, name):
        """The content of each file that is not hidden, by its path in the folder."""
        root = self.folder / name
        paths = (path.relative_to(root) for path in root.rglob("*") if path.is_file())
        return {str(path): (root / path).read_bytes() for path in paths if not path.parts[0].startswith(".")}


def synthetic_sacct_log(jobs=400):
    """Jobs of the account `trial` fail more often than others."""
    draw = random.Random(1)
    rows = ["JobID|User|Account|Partition|State|Submit|Start|End|Timelimit|AllocTRES"]
    for job in range(jobs):
        submit = datetime(2024, 1, 1) + timedelta(minutes=2 * job)
        start = submit + timedelta(seconds=draw.randrange(600))
        end = start + timedelta(minutes=draw.randrange(5, 600))
        account, gpus = draw.choice(["vision", "speech", "trial"]), draw.choice([1, 1, 2, 4, 8])
        state = "FAILED" if draw.random() < (0.7 if account == "trial" else 0.05) else "COMPLETED"
        rows.append(f"{job}|u{draw.randrange(20)}|{account}|gpu|{state}|{submit:%FT%T}|{start:%FT%T}|{end:%FT%T}|"
                    f"12:00:00|cpu={8 * gpus},gres/gpu={gpus},mem={64 * gpus}G,node=1")
    return "\n".join(rows) + "\n"
