seed: 1
workload:
  trace: /data/example/jobs.csv
  duration_from_span: false
  sample: 1
  load: {speed: 1, copies: 1}
  gpu_sharing: true
cluster:
  pools:
    - {name: gpu, count: 2, cpu: 32, memory: 256GiB, gpus: 4, gpu_model: T4, rnics: 0, price: 2}
  pooled: false
  topology: {nodes_per_rack: 1, racks_per_pod: 32, mix: none}
scheduler:
  kind: queue
  queue: fifo
  blocking: skip
  placement: {name: best-fit, cpu: 1, memory: 1, disk: 0, gpu: 4, rdma: 0}
  ties: index
  density_scope: app
  estimator: requested
  start_latency: off
  preemption: false
  checkpoint: off
sweep:
  scheduler.queue: [fifo, sjf]
  seed: [1, 2]
provenance:
  berth: 0.2.0
  format: 2
