# DLRM services preempt PAI jobs on one fleet. Synthetic data
workload:
  - {name: serving, priority: 1, synthetic: {like: dlrm, scale: 0.05}, window: {to: 7d}}
  - {name: training, priority: 0, synthetic: {like: pai, scale: 0.01}, load: {speed: 9}}
cluster:
  pools:
    - {name: cn, count: 120, cpu: 192, memory: 1TiB, disk: 4TiB, rnics: 2, accepts: [CN]}
    - {name: hn, count: 40, cpu: 128, memory: 1TiB, disk: 8TiB, gpus: 8, gpu_model: V100M32, rnics: 4,
       accepts: [HN, training]}
scheduler:
  queue: priority
  preemption: true
  checkpoint: 30min
