# For `berth sweep`: four placement policies on fleets of four sizes, over five synthetic traces
workload:
  synthetic: {like: dlrm, scale: 0.25}
cluster:
  pools:
    - {name: cn, count: 520, cpu: 192, memory: 1TiB, disk: 4TiB, rnics: 2, accepts: [CN]}
    - {name: hn, count: 107, cpu: 128, memory: 1TiB, disk: 8TiB, gpus: 8, gpu_model: A100, rnics: 4, accepts: [HN]}
sweep:
  scheduler.placement: [first-fit, best-fit, spread, headroom]
  cluster.pools.cn.count: {from: 500, to: 560, step: 20}
  seed: {from: 1, to: 5}
