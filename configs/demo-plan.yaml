# For `berth plan`: the cheapest mix of four node types for a synthetic month of DLRM. Prices are assumed
workload:
  synthetic: {like: dlrm, scale: 0.1}
cluster:
  pools:
    - {name: cn, count: 220, cpu: 192, memory: 1TiB, disk: 4TiB, rnics: 2, accepts: [CN], price: 6.5}
    - {name: cn-small, count: 0, cpu: 96, memory: 512GiB, disk: 2TiB, rnics: 1, accepts: [CN], price: 3}
    - {name: hn, count: 45, cpu: 128, memory: 1TiB, disk: 8TiB, gpus: 8, rnics: 4, accepts: [HN], price: 28}
    - {name: hn-small, count: 0, cpu: 64, memory: 512GiB, disk: 4TiB, gpus: 4, rnics: 2, accepts: [HN], price: 15}
plan:
  vary: [cn, {name: cn-small, max: 100}, hn, hn-small]
  targets:
    roles.HN.wait.max: 0s
    roles.CN.wait.p99: 10min
    jobs.never_started: 0
  seeds: [1, 2]
