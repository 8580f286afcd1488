"""A first-fit replay of a DLRM trace on SimPy, written plainly: the baseline of the benchmarks.

usage: simpy_replay.py TRACE CN_NODES HN_NODES
The nodes are those of configs/dlrm.yaml. Prints the time taken and the node of each instance, as JSON.
"""
import csv
import json
import math
import sys
import time
from collections.abc import Generator
from dataclasses import dataclass, field

import simpy


@dataclass(eq=False)
class Instance:
    role: str
    app: str
    cpu: float
    memory: float
    disk: float
    gpus: int
    rdma: int
    cap: float
    created: float | None
    deleted: float | None
    start: float | None = None
    node: "Node | None" = None
    rnic: int = 0


@dataclass(eq=False)
class Node:
    index: int
    cpu: float
    memory: float
    disk: float
    gpus: int
    rnics: list[int]
    residents: list[Instance] = field(default_factory=list)

    def fits(self, instance: Instance) -> bool:
        if self.cpu < instance.cpu or self.gpus < instance.gpus:
            return False
        if self.memory < instance.memory or self.disk < instance.disk or max(self.rnics) < instance.rdma:
            return False
        caps = [other.cap for other in self.residents if other.app == instance.app]
        return len(caps) < min(caps + [instance.cap])

    def change(self, instance: Instance, sign: int) -> None:
        self.cpu -= sign * instance.cpu
        self.memory -= sign * instance.memory
        self.disk -= sign * instance.disk
        self.gpus -= sign * instance.gpus
        self.rnics[instance.rnic] -= sign * instance.rdma

    def add(self, instance: Instance) -> None:
        instance.node = self
        instance.rnic = self.rnics.index(min(free for free in self.rnics if free >= instance.rdma))
        self.change(instance, 1)
        self.residents.append(instance)

    def remove(self, instance: Instance) -> None:
        self.change(instance, -1)
        self.residents.remove(instance)


class Scheduler:
    def __init__(self, env: simpy.Environment, nodes: dict[str, list[Node]]) -> None:
        self.env = env
        self.nodes = nodes
        self.waiting: list[Instance] = []
        self.wakeup = env.event()

    def wake(self) -> None:
        if not self.wakeup.triggered:
            self.wakeup.succeed()

    def live(self, instance: Instance) -> Generator[simpy.Event, None, None]:
        yield self.env.timeout(instance.created or 0)
        self.waiting.append(instance)
        self.wake()
        if instance.deleted is None:
            return
        if instance.deleted == self.env.now:
            yield self.wakeup  # it still gets this instant's pass
        yield self.env.timeout(instance.deleted - self.env.now)
        if instance.node:
            instance.node.remove(instance)
        else:
            self.waiting.remove(instance)
        self.wake()

    def run(self) -> Generator[simpy.Event, None, None]:
        while True:
            yield self.wakeup
            self.wakeup = self.env.event()
            for instance in self.waiting:
                for node in self.nodes[instance.role]:
                    if node.fits(instance):
                        node.add(instance)
                        instance.start = self.env.now
                        break
            self.waiting = [instance for instance in self.waiting if not instance.node]


def read_trace(path: str) -> list[Instance]:
    with open(path, newline="") as file:
        return [
            Instance(
                role=row["role"],
                app=row["app_name"],
                cpu=float(row["cpu_request"]),
                memory=round(float(row["memory_request"]) * 1024),
                disk=round(float(row["disk_request"]) * 1024),
                gpus=int(row["gpu_request"]),
                rdma=int(row["rdma_request"]),
                cap=math.inf if row["max_instance_per_node"] == "-1" else int(row["max_instance_per_node"]),
                created=float(row["creation_time"]) if row["creation_time"] else None,
                deleted=float(row["deletion_time"]) if row["deletion_time"] else None,
            )
            for row in csv.DictReader(file)
        ]


def main(path: str, cn: int, hn: int) -> None:
    tib = 1024 * 1024
    instances = read_trace(path)
    began = time.process_time()
    env = simpy.Environment()
    scheduler = Scheduler(env, {
        "CN": [Node(index, 192, tib, 4 * tib, 0, [100] * 2) for index in range(cn)],
        "HN": [Node(index, 128, tib, 8 * tib, 8, [100] * 4) for index in range(hn)],
    })
    env.process(scheduler.run())
    for instance in instances:
        env.process(scheduler.live(instance))
    env.run()
    json.dump({
        "seconds": time.process_time() - began,
        "nodes": [f"{each.role.lower()}-{each.node.index}" for each in instances if each.node],
    }, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
