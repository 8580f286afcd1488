# Each user may hold 4 GPUs, and borrow idle ones until another user needs them. Synthetic data
workload:
  synthetic: {like: pai, scale: 0.01}
  load: {speed: 5}
cluster:
  pools:
    - &node {name: misc, count: 3, cpu: 96, memory: 512GiB, gpus: 8, gpu_model: MISC}
    - {<<: *node, name: t4, gpu_model: T4}
    - {<<: *node, name: p100, gpu_model: P100}
    - {<<: *node, name: v100, gpu_model: V100}
    - {<<: *node, name: v100m32, gpu_model: V100M32}
scheduler:
  quotas: {by: user, default: 4, borrow: true}
  checkpoint: 30min
