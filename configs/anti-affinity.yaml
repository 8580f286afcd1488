# Two apps that never share a node, and a cap on every app in each rack. Synthetic data
workload:
  synthetic: {like: dlrm, scale: 0.1}
cluster:
  pools:
    - {name: cn, count: 240, cpu: 192, memory: 1TiB, disk: 4TiB, rnics: 2, accepts: [CN]}
    - {name: hn, count: 48, cpu: 128, memory: 1TiB, disk: 8TiB, gpus: 8, rnics: 4, accepts: [HN]}
  topology: {nodes_per_rack: 4}
scheduler:
  anti_affinity:
    - {apps: [synthetic_app_5, synthetic_app_7], within: node}
    - {app: "*", within: rack, max: 12}
