# GPU requests cut to what earlier runs of each group used, against the recorded ones. Synthetic data
workload:
  synthetic: {like: pai, scale: 0.005}
  filter: {instances: {max: 16}}
  load: {speed: 20}
  right_size: {to: history, margin: 0.2}
cluster:
  pools:
    - {name: misc, count: 2, cpu: 96, memory: 512GiB, gpus: 8, gpu_model: MISC, gpu_memory: 16GiB}
    - {name: t4, count: 4, cpu: 96, memory: 512GiB, gpus: 2, gpu_model: T4, gpu_memory: 16GiB}
    - {name: v100, count: 1, cpu: 96, memory: 512GiB, gpus: 8, gpu_model: V100, gpu_memory: 16GiB}
    - {name: v100m32, count: 1, cpu: 96, memory: 384GiB, gpus: 8, gpu_model: V100M32, gpu_memory: 32GiB}
