# For `berth sweep`: CN and HN instances apart or merged, each on its own fleet. Synthetic data
workload:
  synthetic: {like: dlrm, scale: 0.1}
  disaggregation: {add_gpus: true}
cluster:
  pools:
    - {name: cn, count: 230, cpu: 192, memory: 1TiB, disk: 4TiB, rnics: 2, accepts: [CN]}
    - {name: hn, count: 70, cpu: 192, memory: 1TiB, disk: 8TiB, gpus: 8, rnics: 4, accepts: [HN]}
sweep:
  cases:
    - {workload.disaggregation.enabled: on}
    - {workload.disaggregation.enabled: off, cluster.pools.cn.count: 0, cluster.pools.hn.count: 320,
       cluster.pools.hn.gpus: 2}
