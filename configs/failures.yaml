# Nodes and racks fail under a batch workload that checkpoints every hour. Synthetic data
workload:
  synthetic: {like: pai, scale: 0.01}
  load: {speed: 4}
cluster:
  pools:
    - &node {name: misc, count: 4, cpu: 96, memory: 512GiB, gpus: 8, gpu_model: MISC}
    - {<<: *node, name: t4, gpu_model: T4}
    - {<<: *node, name: p100, gpu_model: P100}
    - {<<: *node, name: v100, gpu_model: V100}
    - {<<: *node, name: v100m32, gpu_model: V100M32}
  topology: {nodes_per_rack: 4}
  failures:
    - {of: node, mtbf: 30d, repair: 4h}
    - {of: rack, mtbf: 120d, repair: 1d}
scheduler:
  checkpoint: 1h
