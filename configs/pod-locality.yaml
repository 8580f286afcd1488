# Each app must stay within one pod, so no CN-HN pair crosses the core. Synthetic data
workload:
  synthetic: {like: dlrm, scale: 0.1}
cluster:
  pools:
    - {name: cn, count: 360, cpu: 192, memory: 1TiB, disk: 4TiB, rnics: 2, accepts: [CN]}
    - {name: hn, count: 120, cpu: 128, memory: 1TiB, disk: 8TiB, gpus: 8, rnics: 4, accepts: [HN]}
  topology: {nodes_per_rack: 8, racks_per_pod: 20, mix: racks}
scheduler:
  locality: {within: pod, required: true}
