# ATC'23: the 1,020 inflation runs of "Beware of Fragmentation", and headroom beside them (berth sweep)
# Needs `berth fetch openb-v2023 --all`. `berth run atc23` is FGD on the default workload alone.
seed: 42
workload:
  trace: openb-v2023
  inflate: {load: 130, stream: atc23}
cluster:
  nodes: openb-v2023
scheduler:
  blocking: drop
  ties: shuffled
  placement: fgd
sweep:
  workload.trace:
    - openb-v2023/openb_pod_list_default.csv
    - openb-v2023/openb_pod_list_cpu050.csv
    - openb-v2023/openb_pod_list_cpu100.csv
    - openb-v2023/openb_pod_list_cpu200.csv
    - openb-v2023/openb_pod_list_cpu250.csv
    - openb-v2023/openb_pod_list_gpushare40.csv
    - openb-v2023/openb_pod_list_gpushare60.csv
    - openb-v2023/openb_pod_list_gpushare80.csv
    - openb-v2023/openb_pod_list_gpushare100.csv
    - openb-v2023/openb_pod_list_gpuspec10.csv
    - openb-v2023/openb_pod_list_gpuspec20.csv
    - openb-v2023/openb_pod_list_gpuspec25.csv
    - openb-v2023/openb_pod_list_gpuspec33.csv
    - openb-v2023/openb_pod_list_multigpu20.csv
    - openb-v2023/openb_pod_list_multigpu30.csv
    - openb-v2023/openb_pod_list_multigpu40.csv
    - openb-v2023/openb_pod_list_multigpu50.csv
  scheduler.placement: [random, atc23-dot-product, gpu-clustering, gpu-packing, atc23-best-fit, fgd, headroom]
  seed: {from: 42, to: 51}
