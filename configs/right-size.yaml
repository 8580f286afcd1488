# GPU requests cut to what earlier runs of each group used, against the recorded ones. Synthetic data
workload:
  synthetic: {like: pai, scale: 0.005}
  right_size: {to: history, margin: 0.2}
cluster:
  pools:
    - {name: gpu, count: 10, cpu: 96, memory: 512GiB, gpus: 8, gpu_memory: 16GiB}
