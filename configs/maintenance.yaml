# A planned addition, a drained rack and an outage during a month of DLRM serving. Synthetic data
workload:
  synthetic: {like: dlrm, scale: 0.1}
cluster:
  pools:
    - {name: cn, count: 240, cpu: 192, memory: 1TiB, disk: 4TiB, rnics: 2, accepts: [CN]}
    - {name: hn, count: 48, cpu: 128, memory: 1TiB, disk: 8TiB, gpus: 8, rnics: 4, accepts: [HN]}
  topology: {nodes_per_rack: 16}
  changes:
    - {kind: add, at: 10d, pool: cn, count: 32}
    - {kind: drain, at: 12d, for: 2d, rack: 3}
    - {kind: outage, at: 20d, for: 6h, rack: 15}
