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
