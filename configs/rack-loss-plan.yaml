# For `berth plan`: the fewest nodes on which nothing waits, even if any one rack is lost. Synthetic data
workload:
  synthetic: {like: dlrm, scale: 0.1}
cluster:
  pools:
    - {name: cn, count: 240, cpu: 192, memory: 1TiB, disk: 4TiB, rnics: 2, accepts: [CN]}
    - {name: hn, count: 60, cpu: 128, memory: 1TiB, disk: 8TiB, gpus: 8, rnics: 4, accepts: [HN]}
  topology: {nodes_per_rack: 16}
plan:
  targets: {wait.max: 0s}
  survive: rack
