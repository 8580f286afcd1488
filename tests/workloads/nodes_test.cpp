#include "workloads/fleets/nodes.hpp"

#include <map>
#include <set>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "io/files/sha256.hpp"
#include "tests/io/archives.hpp"
#include "tests/support/files.hpp"
#include "tests/support/input_error.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Texts = std::vector<std::string>;

constexpr const char* kPaiHeader = "machine,gpu_type,cap_cpu,cap_mem,cap_gpu\n";
constexpr const char* kPaiRows =
    "00000000000000000000000a,CPU,32,128,0\n00000000000000000000000b,T4,16,64,2\n";

NodeFile read_node_list(const std::string& text, const std::vector<ColumnMapping>& columns = {}) {
  const ScratchFolder folder;
  return read_nodes(folder.write("list", text), columns);
}

// Each node as "name pool cpu/memory/disk gpus:model:memory rnics rack.pod".
Texts described(const Fleet& fleet) {
  const auto shown = [](std::optional<Amount> amount) {
    return amount ? std::to_string(*amount) : "-";
  };
  Texts lines;
  for (const Node& node : fleet.nodes) {
    const NodeType& type = fleet.types[node.type];
    lines.push_back(fmt::format(
        "{} {} {}/{}/{} {}:{}:{} {}{}", node.name, type.pool, shown(type.cpu), shown(type.memory),
        shown(type.disk), type.gpus, type.gpu_model, shown(type.gpu_memory), type.rnics,
        node.location ? fmt::format(" {}.{}", node.location->rack, node.location->pod) : ""));
  }
  return lines;
}

std::string node(const char* name, const char* allocatable, const char* labels = "",
                 const char* spec = "") {
  return fmt::format(R"({{"metadata":{{"name":"{}","labels":{{{}}}}},"spec":{{{}}},)"
                     R"("status":{{"capacity":{{"cpu":"999"}},"allocatable":{{{}}}}}}})",
                     name, labels, spec, allocatable);
}

std::string kubectl(const Texts& items) {
  std::string text = R"({"apiVersion":"v1","items":[)";
  for (const std::string& item : items) text += (&item == items.data() ? "\n" : ",\n") + item;
  return text + R"(],"kind":"List"})";
}

struct NodeListCase {
  const char* format;
  std::string text;
  Texts nodes;
  Texts warnings{};
};

std::vector<NodeListCase> cases() {
  const Texts pai{"00000000000000000000000a cpu 32000/131072/- 0::- 0",
                  "00000000000000000000000b 2xT4 16000/65536/- 2:T4:- 0"};
  return {
      {"pai-machines", kPaiRows, pai},
      {"pai-machines", std::string("sep=,\n") + kPaiRows, pai},
      {"pai-machines", std::string(kPaiHeader) + kPaiRows, pai},
      {"openb-nodes",
       "sn,cpu_milli,memory_mib,gpu,model\nb,500,64,4,G2\na,1000,32,0,\n",
       {"b 4xG2 500/64/- 4:G2:- 0", "a cpu 1000/32/- 0::- 0"}},
      {"philly-machines",
       "machineId, number of GPUs, single GPU mem\nx1,4, 16GB\n",
       {"x1 4xGPU -/-/- 4::16384 0"},
       {"contradicts its job log"}},
      {"philly-machines",
       ",machineId,number of GPUs\n0,x1,3\n1,x2,0\n",
       {"x1 3xGPU -/-/- 3::- 0", "x2 cpu -/-/- 0::- 0"}},
      {"lingjun-topology",
       "ip,DSW,PSW,ASW\na,G,P2,S1\nb,G,P1,S1\nc,G,P2,S2\nd,G,P2,S1\n",
       {"a 8xGPU -/-/- 8::- 0 0.0", "b 8xGPU -/-/- 8::- 0 1.1", "c 8xGPU -/-/- 8::- 0 2.0",
        "d 8xGPU -/-/- 8::- 0 0.0"},
       {"assumption: each host has 8 GPUs"}},
      {"nodes", "gpus,node\n8,a\n", {"a 8xGPU -/-/- 8::- 0"}},
      {"nodes",
       "node,count,cpu,memory,disk,gpu_memory,rack\nbig,2,1.5,1.5TiB,500 "
       "GB,80Gi,top\nnil,0,1,,,,\none,,4,unlimited,0,,\n",
       {"big-0 big 1500/1572864/476837 0::81920 0 0.0",
        "big-1 big 1500/1572864/476837 0::81920 0 0.0", "one cpu 4000/-/0 0::- 0"},
       {"1 node ('nil'): left out, since the count is 0"}},
      {"nodes", "Our nodes\nNode;CPU;Memory\na;1,5;0,500 GiB\n", {"a cpu 1500/512/- 0::- 0"}},
      {"nodes",
       "node,cpu,gpsu\na,,8\n",
       {"a cpu -/-/- 0::- 0"},
       {"the column 'gpsu' is not used; did you mean", "('a'): no resource is given"}},
      {"nodes", "node,gpu\na,8\n", {"a 8xGPU -/-/- 8::- 0"}},
      {"nodes",
       "hostname,num_gpus,cpus,mem\nh1,8,128,1TiB\n",
       {"h1 8xGPU 128000/1048576/- 8::- 0"}},
      {"nodes",
       "gpu_model,gpu_capacity_num,cpu_num,node_name\nA10,1,128,0\nA100,8,128,1\n",
       {"0 1xA10 128000/-/- 1:A10:- 0", "1 8xA100 128000/-/- 8:A100:- 0"}},
      {"nodes",
       "Name,Cores,RAM,Disk (MB),GPU type,GPUs,VRAM\na,500m,512,2097.152,L4,1,24\nb,2,1G,0,,,\n",
       {"a 1xL4 500/524288/2000 1:L4:24576 0", "b cpu 2000/1024/0 0::- 0"}},
      {"nodes",
       "node,cpu,cpu_milli\na,1,\nb,,20000\nc,3,\n",
       {"a cpu 1000/-/- 0::- 0", "b cpu 20000/-/- 0::- 0", "c cpu 3000/-/- 0::- 0"}},
      {"nodes",
       "node,state,cpu,gpus\na,Ready,1,#N/A\nb,NotReady,,8\nc,down*,1,8\n",
       {"a cpu 1000/-/- 0::- 0"},
       {"('b'): left out", "('c'): left out", "('a'): the number of GPUs is missing"}},
      {"kubernetes-nodes",
       kubectl(
           {node(
                "a",
                R"("cpu":"1001m","memory":"2047Ki","ephemeral-storage":"1e9","nvidia.com/gpu":"2","rdma/x":"1k","rdma/y":"0")",
                R"("nvidia.com/gpu.product":"L4","nvidia.com/gpu.memory":"23034")"),
            node("b", R"("cpu":"1")", "", R"("unschedulable":true)"),
            node("c", R"("cpu":2,"alpha.kubernetes.io/nvidia-gpu":"4","nvidia.com/gpu":"4")",
                 R"("karpenter.sh/nodepool":"old")"),
            node("d", R"("memory":"3Gi","amd.com/gpu":"8")", "",
                 R"("taints":[{"effect":"NoSchedule"}])"),
            node("e", R"("nvidia.com/gpu":"8","nvidia.com/mig-1g.5gb":"7")",
                 R"("nvidia.com/gpu.replicas":"4")"),
            node("f", "")}),
       {"a 2xL4 1001/1/953 2:L4:23034 1", "c old 2000/0/0 4::- 0", "d 8xGPU 0/3072/0 8::- 0",
        "e 3xGPU 0/0/0 3::- 0"},
       {"('e'): GPUs that MIG divides", "('a'): assumption: each rdma/ resource is one RNIC",
        "('b'): left out, since spec.unschedulable", "('f'): left out, since status.allocatable",
        "('d', 'e'): no cpu", "('c', 'd', 'e'): no ephemeral-storage",
        "no label gives the GPUs' memory", "('c', 'e'): no memory", "('d'): taints"}},
      {"kubernetes-nodes",
       R"({"apiVersion":"v1","kind":"Node","metadata":{"name":"a"},"status":{"capacity":{"cpu":"3"}}})",
       {"a cpu 3000/-/- 0::- 0"}},
  };
}

TEST(Nodes, ReadsEachFormat) {
  std::set<std::string_view> tried;
  for (const NodeListCase& each : cases()) {
    SCOPED_TRACE(each.text);
    const NodeFile file = read_node_list(each.text);
    EXPECT_EQ(file.format, each.format);
    EXPECT_EQ(described(file.fleet), each.nodes);
    EXPECT_EQ(file.sha256, sha256(*stream_of(each.text)));
    ASSERT_EQ(file.warnings.size(), each.warnings.size())
        << ::testing::PrintToString(file.warnings);
    for (std::size_t at = 0; at < each.warnings.size(); ++at)
      EXPECT_THAT(file.warnings[at], HasSubstr(each.warnings[at]));
    tried.insert(each.format);
  }
  for (const FormatInfo& format : node_formats())
    EXPECT_TRUE(tried.contains(format.name)) << format.name;
}

TEST(Nodes, ReadsARunFolderBack) {
  const ScratchFolder run;
  run.write("placements.csv", "job,node,count,cpu_milli,memory_mib\nj,a,1,5,5\n");
  run.write("nodes.csv",
            "node,pool,cpu_milli,memory_mib,disk_mib,gpus,gpu_model,rnics,accepts,rack,pod,gpu_"
            "memory_mib,labels,price\n"
            "'=a,'@p,64000,1024,,8,A100,4,'-HN|CN,7,3,81920,zone=a|ssd=,28.5\n"
            "'b,q,,,10,0,,0,,2,3,,,\n"
            "c,'@p,64000,1024,,8,A100,4,'-HN|CN,9,1,81920,zone=a|ssd=,$28.5\n");
  const Fleet fleet = read_nodes(run.path()).fleet;
  EXPECT_EQ(described(fleet),
            (Texts{"=a @p 64000/1024/- 8:A100:81920 4 0.0", "'b q -/-/10 0::- 0 1.0",
                   "c @p 64000/1024/- 8:A100:81920 4 2.1"}));
  ASSERT_EQ(fleet.types.size(), 2);
  EXPECT_EQ(fleet.types[0].accepts, (Texts{"-HN", "CN"}));
  EXPECT_EQ(fleet.types[0].labels, (Texts{"zone=a", "ssd="}));
  EXPECT_EQ(fleet.types[0].price, 28.5);
  EXPECT_EQ(fleet.types[1], (NodeType{.pool = "q", .disk = 10}));
}

TEST(Nodes, KubernetesLabelsInAnyOrderMakeOneType) {
  const Fleet fleet =
      read_node_list(kubectl({node("a", R"("cpu":"1")", R"("z":"None","y":"")"),
                              node("b", R"("cpu":"1000m")", R"("y":"","z":"None")")}))
          .fleet;
  ASSERT_EQ(fleet.types.size(), 1);
  EXPECT_EQ(fleet.types[0].labels, (Texts{"y=", "z=None"}));
}

TEST(Nodes, FindsOneTableInAFolderOfItsCopies) {
  const ScratchFolder folder;
  folder.write("pai_machine_spec.header", kPaiHeader);
  folder.write("pai_job_table.csv", "00000000000000000000000c,d,e,Failed,1.0,2.0\n");
  folder.write("pai_machine_spec.tar.gz",
               compressed("gzip", archived("pax", {{"pai_machine_spec.csv", kPaiRows}})));
  EXPECT_EQ(read_nodes(folder.path()).fleet.nodes.size(), 2);
  folder.write("pai_machine_spec.csv", kPaiRows);
  EXPECT_EQ(read_nodes(folder.path()).fleet.nodes.size(), 2);
  folder.write("pai_machine_spec.csv", "edited,T4,1,1,1\n");
  EXPECT_THAT(input_error_of([&] { read_nodes(folder.path()); }), HasSubstr("holds 2 node lists"));
}

TEST(Nodes, TakesAMappingOfColumns) {
  const std::string text = "Inventory\nBox,Cards,RealMemory,cores\na,8,515000,64\n";
  EXPECT_THAT(
      described(read_node_list(
                    text, {{"node", "Box"}, {"gpus", "Cards"}, {"memory", "RealMemory", "MiB"}})
                    .fleet),
      ElementsAre("a 8xGPU 64000/515000/- 8::- 0"));
  EXPECT_THAT(input_error_of([&] { read_node_list(text); }), HasSubstr("cluster.columns"));
  EXPECT_THAT(input_error_of([&] { read_node_list(text, {{"gpus", "Cards"}}); }),
              HasSubstr("expected a name ('node')"));
}

TEST(Nodes, SaysWhatIsWrong) {
  const std::vector<std::pair<std::string, const char*>> faults{
      {"node,gpus\na,1\nb,1\na,2\n", "list:4: found the node name 'a', which line 2 has too"},
      {"node,gpus,count\na-1,1,\na,1,2\n",
       "list:3: found the node name 'a-1', which line 2 has too"},
      {"node,gpus\na,1\nTotal,1\n", "list:3: found 'Total', expected a node's name"},
      {"machineId,number of GPUs\nx,NaN\n", "found 'NaN', expected a whole number"},
      {"00000000000000000000000a,CPU,many,1,0\n", "list:1: column 'cap_cpu': found 'many'"},
      {"node,gpus\n", "list: lists no nodes"},
      {"node,gpus\n,1\n", "list:2: column 'node': found nothing, expected a name"},
      {"node,gpus\na,1.5\n",
       "column 'gpus': found '1.5', expected a whole number from 0 to 100000000"},
      {"node,cpu_milli\na,100000000001\n", "at most 100000000000"},
      {"node,gpus,count\na,1,\nb,1,5000000\n",
       "list:3: the fleet has more than the limit of 5000000 nodes"},
      {"node,cpu,gpus\na,4,8\nb,#N/A,8\n",
       "list:3: column 'cpu': found '#N/A', expected an amount"},
      {"node,cpu,gpus\na,,8\nb,4,8\n", "list:2: column 'cpu': found nothing, expected an amount"},
      {"node,gpus,vram\na,1,80\nb,1,\n", "list:3: column 'vram': found nothing"},
      {"node,cpu,mem\na,64,515000\n", "list:2: column 'mem' states no unit"},
      {"node,cpu,mem\na,64,549755813888\n",
       "give cluster.columns the entry memory: {column: 'mem'"},
      {"node,cpu,gpus\na,64000,8\n", "name the column cpu_milli"},
      {"node,gpus,gpu_memory\na,8,81920\n", "name the column gpu_memory_mib"},
      {"node,gpus,idle_power,peak_power\na,1,2,6.5\n", "a power with its unit"},
      {"node,disk\na,1000PiB\n", "expected a number of PiB, at most 93"},
      {"node,cpu,cpu_milli\na,1,2\n",
       "column 'cpu': found '1', expected nothing, since 'cpu_milli' is given"},
      {"node,gpus,pod\na,1,p\n", "column 'rack': found nothing"},
      {"node,gpus,price\na,1,-2\n", "expected a price"},
      {"node,gpus,labels\na,1,x=1|fast\n", "found 'fast', expected labels"},
      {"nod,cpu,memory,gpus\na,1,1GiB,1\n", "lacks 'node'; did you mean 'nod'?"},
      {"what is this\n", "not a node list of a known format"},
      {"machineId,number of GPUs,single GPU mem\nx,1,12\n",
       "found '12', expected a size such as 12GB"},
      {"// ours\n" + kubectl({node("a", R"("cpu":"1")")}), "list:1: not valid JSON"},
      {kubectl({}), "list: lists no nodes"},
      {kubectl({node("a", R"("cpu":"1")", "", R"("unschedulable":true)")}),
       "has no usable node\n  1 node ('a'): left out, since spec.unschedulable is true"},
      {kubectl({node("a", R"("cpu":"1")"), node("a", R"("cpu":"1")")}),
       "list:3: found the node name 'a', which line 2"},
      {kubectl({node("a", R"("memory":"5GB")")}), "found '5GB', expected a Kubernetes quantity"},
      {kubectl({node("a", R"("memory":"1Ei")")}), "expected at most 104857600000000000 bytes"},
      {kubectl({R"({"kind":"Pod"})"}), "found a list of Kubernetes pods"},
      {R"({"kind":"PodList","apiVersion":"v1","items":[{}]})", "found a list of Kubernetes pods"},
      {kubectl({R"({"kind":"Service"})"}), "found a Kubernetes 'Service'"},
      {"apiVersion: v1\nitems: []\n",
       "found YAML, expected the output of `kubectl get nodes -o json`"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT(input_error_of([&] { read_node_list(fault.first); }), HasSubstr(fault.second));
  }
}

TEST(Nodes, RealListsHaveTheirPublishedCounts) {
  SKIP_WITHOUT_REAL_DATA();
  using Pools = std::map<std::string, int>;
  struct Real {
    const char* path;
    std::size_t nodes;
    Amount gpus;
    Pools pools{};
  };
  const Pools pai{{"2xP100", 798},    {"2xT4", 497},   {"8xMISC", 280},
                  {"8xV100M32", 135}, {"8xV100", 104}, {"cpu", 83}};
  for (const Real& real : std::vector<Real>{
           {"pai-v2020/pai_machine_spec.csv", 1897, 6742, pai},
           {"pai-v2020/pai_machine_spec.tar.gz", 1897, 6742, pai},
           {"pai-v2020", 1897, 6742, pai},
           {"openb-v2023/openb_node_list_gpu_node.csv", 1213, 6212},
           {"openb-v2023/openb_node_list_all_node.csv", 1523, 6212},
           {"philly/cluster_machine_list", 552, 2490, {{"2xGPU", 321}, {"8xGPU", 231}}},
           {"philly/derived/revised_machine_list.csv",
            552,
            3205,
            {{"4xGPU", 271}, {"8xGPU", 264}, {"cpu", 13}, {"2xGPU", 3}, {"3xGPU", 1}}},
           {"lingjun/topo.csv", 847, 6776},
           {"sites/spot-gpu-nodes.csv", 4278, 10412},
           {"kubernetes/openpai_node_list.json", 1, 4}}) {
    SCOPED_TRACE(real.path);
    const Fleet fleet = read_nodes(real_data(real.path)).fleet;
    EXPECT_EQ(fleet.nodes.size(), real.nodes);
    EXPECT_EQ(fleet.capacity().gpu, real.gpus * kWholeGpu);
    Pools pools;
    for (const Node& each : fleet.nodes) ++pools[fleet.types[each.type].pool];
    EXPECT_TRUE(real.pools.empty() || pools == real.pools);
  }
}

TEST(Nodes, RealListsKeepTheirDetail) {
  SKIP_WITHOUT_REAL_DATA();
  const auto fleet_of = [](const char* path) { return read_nodes(real_data(path)).fleet; };
  EXPECT_EQ(fleet_of("pai-v2020").types.size(), 7);
  EXPECT_EQ(fleet_of("openb-v2023/openb_node_list_gpu_node.csv").capacity().cpu, 107'018 * kCore);
  EXPECT_THAT(described(fleet_of("kubernetes/openpai_node_list.json")),
              ElementsAre(HasSubstr(" 24000/222608/508188 4::- 1")));

  std::set<std::uint32_t> racks;
  std::map<std::uint32_t, int> pods;
  for (const Node& host : fleet_of("lingjun/topo.csv").nodes) {
    racks.insert(host.location.value_or(Location{}).rack);
    ++pods[host.location.value_or(Location{}).pod];
  }
  EXPECT_EQ(racks.size(), 119);
  EXPECT_EQ(pods, (std::map<std::uint32_t, int>{{0, 362}, {1, 306}, {2, 179}}));

  EXPECT_THAT(input_error_of([&] { fleet_of("kubernetes/openpai_node_list_legacy_gpu.json"); }),
              HasSubstr("spec.unschedulable"));
  EXPECT_THAT(input_error_of([&] { fleet_of("kubernetes/openpai_pod_list.json"); }),
              HasSubstr("a list of Kubernetes pods"));
}

TEST(Nodes, OnlyThoseInServiceCount) {
  const auto kept = [](const std::string& column, const std::string& state) {
    return read_node_list("node,gpus," + column + "\na,1,\nb,1,\"" + state + "\"\n")
               .fleet.nodes.size() == 2;
  };
  for (const char* state :
       {"idle*", "drng", "mix$", "futr", "unk", "failg", "IDLE+DRAIN", "NotReady",
        "Ready,SchedulingDisabled", "job-busy,down", "offline", "Stale"})
    EXPECT_FALSE(kept("state", state)) << state;
  for (const char* state :
       {"idle~", "mix-", "alloc#", "IDLE+POWERED_DOWN", "resv", "free", "Ready"})
    EXPECT_TRUE(kept("state", state)) << state;
  for (const char* ready : {"False", "Unknown", "0"}) EXPECT_FALSE(kept("ready", ready)) << ready;
  EXPECT_TRUE(kept("ready", "True"));
}

}  // namespace
}  // namespace berth
