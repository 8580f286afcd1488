# The example plugin's policies, on a synthetic trace and an assumed fleet.
plugins: [build/libexample.so]
workload:
  synthetic: {like: pai, scale: 0.005}
cluster:
  pools:
    - {name: gpu, count: 40, cpu: 96, memory: 512GiB, gpus: 8}
scheduler:
  placement: {name: keep-ratio, cores_per_gpu: 10}
  queue: least-gpu-time
