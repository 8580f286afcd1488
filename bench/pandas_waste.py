"""The sums of `berth waste` on a folder of PAI tables, written plainly in pandas: the baseline of bench/waste.py.

usage: pandas_waste.py FOLDER
Reads only the columns that it needs, and prints JSON with the keys of `berth waste --json`.
"""
import json
import sys
from pathlib import Path
from typing import Any

import pandas as pd

TOP = 10


def read(folder: Path, table: str, columns: list[str]) -> Any:
    names = (folder / f"{table}.header").read_text().strip().split(",")
    return pd.read_csv(folder / f"{table}.csv", names=names, usecols=columns, dtype={"user": str, "group": str})


def joined(folder: Path) -> Any:
    sensors = read(folder, "pai_sensor_table", ["job_name", "task_name", "gpu_wrk_util", "avg_gpu_wrk_mem"])
    tasks = read(folder, "pai_task_table", ["job_name", "task_name", "start_time", "end_time", "plan_gpu", "gpu_type"])
    jobs = read(folder, "pai_job_table", ["job_name", "inst_id", "user"])
    tags = read(folder, "pai_group_tag_table", ["inst_id", "group"])
    owners = jobs.merge(tags, on="inst_id", how="left").drop(columns="inst_id")
    rows = sensors.merge(tasks, on=["job_name", "task_name"], how="left").merge(owners, on="job_name", how="left")

    util = rows.gpu_wrk_util
    hours = ((rows.end_time - rows.start_time) / 3600).where((rows.start_time > 0) & (rows.end_time > rows.start_time))
    rows["wasted"] = rows.avg_gpu_wrk_mem * (1 - util / 100).clip(lower=0)
    rows["memory_hours"] = rows.avg_gpu_wrk_mem * hours
    rows["wasted_hours"] = rows.wasted * hours
    rows["gap"] = rows.plan_gpu - util
    rows["idle_gpu_hours"] = rows.gap.clip(lower=0) / 100 * hours
    rows["bucket"] = (util > 0).astype(int) + sum(util >= edge for edge in (5, 10, 30, 50, 80))
    return rows


def sums_by(rows: Any, key: str) -> Any:
    return rows.groupby(key).agg(
        instances=("gpu_wrk_util", "size"), mean_util=("gpu_wrk_util", "mean"), mean_requested=("plan_gpu", "mean"),
        mean_memory=("avg_gpu_wrk_mem", "mean"), memory_held=("avg_gpu_wrk_mem", "sum"),
        memory_wasted=("wasted", "sum"), idle_gpu_hours=("idle_gpu_hours", "sum"))


def worst(rows: Any, key: str) -> Any:
    return sums_by(rows, key).nlargest(TOP, "idle_gpu_hours").rename_axis("name").reset_index().to_dict("records")


def main(folder: Path) -> None:
    rows = joined(folder)
    print(json.dumps({
        "instances": len(rows),
        "util": {"mean": rows.gpu_wrk_util.mean(), "median": rows.gpu_wrk_util.median()},
        "memory_time_wasted": rows.wasted_hours.sum() / rows.memory_hours.sum(),
        "over_requested": (rows.gap.dropna() > 0).mean(),
        "requests": {"mean_requested": rows.plan_gpu.mean(), "mean_gap": rows.gap.mean(),
                     "median_gap": rows.gap.median(), "idle_gpu_hours": rows.idle_gpu_hours.sum()},
        "buckets": sums_by(rows, "bucket").to_dict("records"),
        "gpu_types": sums_by(rows, "gpu_type").to_dict("index"),
        "users": worst(rows, "user"),
        "groups": worst(rows, "group"),
    }))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
