// The hardware behind what Kubernetes nodes offer.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "workloads/fleets/nodes.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Each part is the inside of a JSON object or array. "N/" stands for "nvidia.com/", and "G/" for
// the start of GKE's labels.
struct KubeNode {
  std::string offered;
  std::string labels{};
  std::string capacity{};
  std::string annotations{};
  std::string conditions{};
  std::string taints{};
};

NodeFile read_kube_nodes(const std::vector<KubeNode>& nodes) {
  std::string text;
  for (std::size_t at = 0; const KubeNode& one : nodes) {
    text += fmt::format(
        R"({{"apiVersion":"v1","metadata":{{"name":"n{}","labels":{{{}}},"annotations":{{{}}}}},)"
        R"("spec":{{"taints":[{}]}},"status":{{"allocatable":{{{}}},"capacity":{{{}}},"conditions":[{}]}}}})",
        at++, one.labels, one.annotations, one.taints, one.offered, one.capacity, one.conditions);
  }
  for (const auto& [brief, full] :
       {std::pair("N/", "nvidia.com/"), {"G/", "cloud.google.com/gke-"}}) {
    for (std::size_t at = text.find(brief); at != std::string::npos; at = text.find(brief))
      text.replace(at, 2, full);
  }
  const ScratchFolder folder;
  return read_nodes(folder.write("nodes.json", text));
}

TEST(Kubernetes, CountsPhysicalGpus) {
  const std::string mixed = R"("N/mig.strategy":"mixed","N/gpu.product":"NVIDIA-A100-SXM4-40GB")";
  const auto single = [](const char* product) {
    return fmt::format(R"("N/mig.strategy":"single","N/gpu.product":"{}")", product);
  };
  const std::vector<std::pair<KubeNode, int>> cases{
      // Replicas: right labels, stale ones, cards that fail, and only some cards shared.
      {{R"("N/gpu":"32")", R"("N/gpu.count":"8","N/gpu.replicas":"4")"}, 8},
      {{R"("N/gpu":"0","N/gpu.shared":"20")", R"("N/gpu.count":"1","N/gpu.replicas":"1")"}, 1},
      {{R"("N/gpu":"8")", R"("N/gpu.count":"8","N/gpu.replicas":"4")"}, 8},
      {{R"("N/gpu":"24")", R"("N/gpu.count":"8","N/gpu.replicas":"4")"}, 6},
      {{R"("N/gpu":"7")", R"("N/gpu.count":"8")", R"("N/gpu":"8")"}, 7},
      {{R"("N/gpu":"30")", R"("N/gpu.count":"4")", R"("N/gpu":"40")"}, 3},
      {{R"("N/gpu":"0")", R"("N/gpu.count":"8")", R"("N/gpu":"8")"}, 0},
      {{R"("N/gpu":"6","N/gpu.shared":"8")", R"("N/gpu.count":"8","N/gpu.replicas":"4")"}, 8},
      // GKE
      {{R"("N/gpu":"8")", R"("G/max-shared-clients-per-gpu":"4")"}, 2},
      {{R"("N/gpu":"42")", R"("G/max-shared-clients-per-gpu":"3","G/gpu-partition-size":"1g.5gb")"},
       2},
      {{R"("N/gpu":"14")", R"("N/gpu.count":"2","G/gpu-partition-size":"1g.5gb")"}, 2},
      // MIG's single strategy
      {{R"("N/gpu":"56")", single("NVIDIA-A100-SXM4-40GB-MIG-1g.5gb") + R"(,"N/gpu.count":"56")"},
       8},
      {{R"("N/gpu":"32")", single("NVIDIA-A100-SXM4-40GB-MIG-1g.10gb")}, 8},
      {{R"("N/gpu":"56")", single("NVIDIA-H100-80GB-HBM3-MIG-1g.10gb")}, 8},
      {{R"("N/gpu":"32")", single("NVIDIA-H100-80GB-HBM3-MIG-1g.20gb")}, 8},
      {{R"("N/gpu":"24")", single("NVIDIA-H100-80GB-HBM3-MIG-2g.20gb")}, 8},
      {{R"("N/gpu":"6")", single("NVIDIA-H100-NVL-MIG-2g.24gb")}, 2},
      {{R"("N/gpu":"16")", single("NVIDIA-H200-MIG-3g.71gb")}, 8},
      {{R"("N/gpu":"8")", single("NVIDIA-A100-SXM4-40GB-MIG-4g.20gb")}, 8},
      {{R"("N/gpu":"8")", single("NVIDIA-A30-MIG-1g.6gb")}, 2},
      {{R"("N/gpu":"28")", single("A100-MIG-1g.5gb-SHARED") + R"(,"N/gpu.replicas":"2")"}, 2},
      {{R"("N/gpu":"8")", single("NVIDIA-A100") + R"(,"N/mig.config":"all-disabled")"}, 8},
      // The mixed one
      {{R"("N/gpu":"0","N/mig-1g.5gb":"16","N/mig-2g.10gb":"8","N/mig-3g.20gb":"8")", mixed}, 8},
      {{R"("N/mig-2g.10gb":"24")", mixed}, 8},
      {{R"("N/gpu":"6","N/mig-3g.20gb":"2")", mixed + R"(,"N/gpu.count":"8")"}, 8},
      {{R"("N/mig-3g.20gb":"2")", mixed + R"(,"N/gpu.count":"2")", R"("N/mig-3g.20gb":"4")"}, 1},
      {{R"("N/mig-1g.5gb.shared":"28")", mixed + R"(,"N/mig-1g.5gb.replicas":"4")"}, 1},
      // HAMi, Volcano and Alibaba Cloud
      {{.offered = R"("N/gpu":"20")", .labels = R"("N/gpu.count":"4","N/gpu.replicas":"1")"}, 4},
      {{.offered = R"("N/gpu":"15")",
        .annotations =
            R"("hami.io/node-nvidia-register":"GPU-0,5,46068,100,NVIDIA-NVIDIA A40,0,true:)"
            R"(GPU-1,5,46068,100,NVIDIA-NVIDIA A40,0,false:GPU-2,5,46068,100,NVIDIA-NVIDIA A40,0,true:")"},
       2},
      {{.offered = R"("N/gpu":"10")",
        .annotations =
            R"("hami.io/node-nvidia-register":"[{\"count\":10,\"health\":true},{\"count\":10}]")"},
       1},
      {{.offered = R"("N/gpu":"0")",
        .annotations = R"("hami.io/node-nvidia-register":"GPU-0,5,1,100,NVIDIA-T4,0,true:")"},
       0},
      {{.offered = R"("volcano.sh/vgpu-number":"10")",
        .annotations =
            R"("volcano.sh/node-vgpu-register":"GPU-0,10,16384,NVIDIA-T4,true,hami-core:")"},
       1},
      {{R"("aliyun.com/gpu-count":"2","aliyun.com/gpu-mem":"30")"}, 2}};
  for (const auto& [listed, gpus] : cases) {
    EXPECT_EQ(read_kube_nodes({listed}).fleet.types[0].gpus, gpus)
        << listed.offered << listed.labels << listed.annotations;
  }
}

TEST(Kubernetes, ModelAndMemoryAreThoseOfTheCard) {
  const NodeFile file = read_kube_nodes(
      {{R"("N/gpu":"7")", R"("N/gpu.product":"A100-MIG-1g.5gb","N/gpu.memory":"4864")"},
       {R"("N/gpu":"4")", R"("N/gpu.product":"A100-SHARED","N/gpu.replicas":"4")"}});
  for (const NodeType& type : file.fleet.types) {
    EXPECT_EQ(type.pool, "1xA100");
    EXPECT_EQ(type.gpu_memory, 8 * 4864);
  }
}

TEST(Kubernetes, LeavesOutNodesThatAreNotReady) {
  const std::string gpus = R"("N/gpu":"8")";
  const NodeFile file = read_kube_nodes(
      {{.offered = gpus,
        .conditions =
            R"({"type":"DiskPressure","status":"False"},{"type":"Ready","status":"True"})"},
       {.offered = gpus, .conditions = R"({"type":"Ready","status":"Unknown"})"},
       {.offered = gpus, .conditions = R"({"type":"Ready","status":"False"})"},
       {.offered = gpus,
        .taints = R"({"key":"node.kubernetes.io/not-ready","effect":"NoExecute"})"}});
  EXPECT_EQ(file.fleet.capacity().gpu, 8 * kWholeGpu);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("3 nodes ('n1', 'n2', 'n3'): left out")));
}

TEST(Kubernetes, WhatOnlyOtherNodesReportIsNotUnlimited) {
  const Fleet fleet = read_kube_nodes({{R"("cpu":"4")"}, {R"("memory":"1Gi")"}}).fleet;
  EXPECT_EQ(fleet.capacity(), (Resources{4 * kCore, kGiB, kUnlimited, 0, 0}));
}

TEST(Kubernetes, NamesAnUnknownKindOfGpu) {
  EXPECT_THAT(read_kube_nodes({{R"("cpu":"4","example.com/gpu":"2")"}}).warnings,
              ElementsAre(HasSubstr("'example.com/gpu' is not known")));
}

}  // namespace
}  // namespace berth
