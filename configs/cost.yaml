# The cost and energy of a month, at assumed prices and powers. Synthetic data
workload:
  synthetic: {like: dlrm, scale: 0.1}
cluster:
  pools:
    - {name: cn, count: 230, cpu: 192, memory: 1TiB, disk: 4TiB, rnics: 2, accepts: [CN],
       price: 6.5, idle_power: 250W, peak_power: 900W}
    - {name: hn, count: 50, cpu: 128, memory: 1TiB, disk: 8TiB, gpus: 8, rnics: 4, accepts: [HN],
       price: 28, idle_power: 1.2kW, peak_power: 4.5kW}
