# For `berth plan`: `cure-before` with a quarter of a GPU for the jobs that a mined rule calls idle
workload:
  synthetic: {like: pai, scale: 0.02}
  divert: {share: 0.25, split_at: 44d, idle_percent: 2, with: [Last Use]}
cluster:
  pools:  # a GPU costs 1, so the plan's cost is its number of GPUs
    - {name: misc, count: 8, cpu: 96, memory: 512GiB, gpus: 8, gpu_model: MISC, price: 8}
    - {name: p100, count: 8, cpu: 64, memory: 512GiB, gpus: 2, gpu_model: P100, price: 2}
    - {name: t4, count: 8, cpu: 96, memory: 512GiB, gpus: 2, gpu_model: T4, price: 2}
    - {name: v100, count: 2, cpu: 96, memory: 512GiB, gpus: 8, gpu_model: V100, price: 8}
    - {name: v100m32, count: 2, cpu: 96, memory: 384GiB, gpus: 8, gpu_model: V100M32, price: 8}
    - {name: cpu, count: 20, cpu: 96, memory: 512GiB, price: 0}
plan:
  vary: [misc, t4]
  targets: {wait.mean: 5min}
