# CN and HN racks interleaved over the pods: how many CN-HN pairs cross one? Synthetic data
workload:
  synthetic: {like: dlrm, scale: 0.1}
cluster:
  pools:
    - {name: cn, count: 256, cpu: 192, memory: 1TiB, disk: 4TiB, rnics: 2, accepts: [CN]}
    - {name: hn, count: 64, cpu: 128, memory: 1TiB, disk: 8TiB, gpus: 8, rnics: 4, accepts: [HN]}
  topology: {nodes_per_rack: 8, racks_per_pod: 10, mix: racks}
