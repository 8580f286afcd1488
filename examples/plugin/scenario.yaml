# The example plugin's policies, on a synthetic trace and an assumed fleet that is slightly too small.
plugins: [build/libexample.so]
workload:
  synthetic: {like: dlrm, scale: 0.1}
cluster:
  pools:
    - {name: cn, count: 210, cpu: 192, memory: 1TiB, rnics: 2, accepts: [CN]}
    - {name: hn, count: 43, cpu: 128, memory: 1TiB, gpus: 8, rnics: 4, accepts: [HN]}
scheduler:
  placement: {name: keep-ratio, cores_per_gpu: 10}
  queue: least-gpu-time
