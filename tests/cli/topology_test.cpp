#include "tests/cli/what_if_program.hpp"

namespace berth::testing {
namespace {

using ::testing::HasSubstr;

class Topology : public WhatIf {
 protected:
  Topology() {
    // First fit puts c1 and c2 on cn-0, c3 on cn-1, and h1 on hn-0.
    folder.write("t.csv", dlrm_header +
                              "c1,CN,a,4,0,0,1,1,-1,0,0,100\n"
                              "c2,CN,a,4,0,0,1,1,-1,0,0,50\n"
                              "c3,CN,a,8,0,0,1,1,-1,0,0,100\n"
                              "h1,HN,a,1,1,0,1,1,-1,0,0,100\n");
    folder.write("s.yaml", R"(
workload: {trace: t.csv}
cluster:
  pools:
    - {name: cn, count: 4, cpu: 8, accepts: [CN]}
    - {name: hn, count: 4, cpu: 8, gpus: 2, accepts: [HN]}
  topology: {nodes_per_rack: 2, racks_per_pod: 2}
scheduler: {placement: first-fit}
)");
    folder.write("topo.csv",
                 "ip,DSW,PSW,ASW\nh0,d,p1,a\nh1,d,p2,a\nh2,d,p1,a\nh3,d,p1,b\nh4,d,p2,a\n"
                 "h5,d,p1,a\nh6,d,p2,a\nh7,d,p2,a\nh8,d,p3,a\n");
  }

  // "rack.pod" for each node.
  std::string places() const {
    std::string all;
    const std::vector<std::string> pods = column("r/nodes.csv", "pod");
    for (std::size_t node = 0; const std::string& rack : column("r/nodes.csv", "rack"))
      all += (all.empty() ? "" : " ") + rack + '.' + pods[node++];
    return all;
  }
};

TEST_F(Topology, PoolsFillRacksInOrderUnlessTheyAreMixed) {
  run("s.yaml");
  EXPECT_EQ(places(), "0.0 0.0 1.0 1.0 2.1 2.1 3.1 3.1");
  EXPECT_EQ(number("/network/role_pairs/cross_pod"), 1);
  run("s.yaml --set cluster.topology.mix=racks");
  EXPECT_EQ(places(), "0.0 0.0 2.1 2.1 1.0 1.0 3.1 3.1");
  EXPECT_EQ(number("/network/role_pairs/cross_rack"), 1);
  EXPECT_EQ(number("/network/role_pairs/cross_pod"), 0);
  run("s.yaml --set cluster.topology.mix=nodes");
  EXPECT_EQ(places(), "0.0 1.0 2.1 3.1 0.0 1.0 2.1 3.1");
}

TEST_F(Topology, PairsAndLossesAreWeightedByTime) {
  run("s.yaml --set cluster.topology.mix=nodes");
  // h1 shares its rack with c1 for 100 s and c2 for 50 s, but not with c3, for 100 s.
  EXPECT_DOUBLE_EQ(number("/network/role_pairs/mean"), 2.5);
  EXPECT_DOUBLE_EQ(number("/network/role_pairs/cross_rack"), 0.4);
  EXPECT_TRUE(at("/network/gang_pairs/cross_rack").is_null());
  EXPECT_EQ(number("/network/racks"), 4);
  EXPECT_EQ(number("/network/pods"), 2);
  EXPECT_EQ(number("/worst_loss/rack/instances"), 3);
  EXPECT_DOUBLE_EQ(number("/worst_loss/rack/mean_share"), (3. / 4 + 2. / 3) / 2);
  EXPECT_THAT(read("r/apps.csv"), HasSubstr("\na,4,2,cn-0,0,0.5,0.416666666666666"));
  EXPECT_THAT(read("r/apps.csv"), HasSubstr(",3,0,0,0.75,"));
  EXPECT_THAT(text, HasSubstr("40% cross a rack and 0% a pod"));
  EXPECT_THAT(read("r/report.html"), HasSubstr("Worst loss from one failure"));
  expect_replay("h1");
}

TEST_F(Topology, PoolsTakeTheirRacksFromAFile) {
  run("s.yaml --set 'cluster.topology={file: topo.csv}'");
  EXPECT_EQ(places(), "0.0 0.0 0.0 1.0 2.1 2.1 2.1 2.1");
  EXPECT_THAT(warnings, ::testing::Not(HasSubstr("assumption")));
  expect_replay("h1");
  folder.write("topo.csv", read("topo.csv") + "h9,d,p3,a\n");
  EXPECT_THAT(berth("explain r h1").err, HasSubstr("provenance.nodes_sha256"));
}

TEST_F(Topology, LossesAreReportedWithRacksOrAntiAffinityAlone) {
  run("s.yaml --set cluster.topology=null");
  EXPECT_FALSE(has("network") || has("worst_loss") || files_in("r").contains("apps.csv"));
  run("s.yaml --set cluster.topology=null --set 'scheduler.anti_affinity={app: a, max: 1}'");
  EXPECT_EQ(number("/worst_loss/node/instances"), 1);
  EXPECT_TRUE(at("/worst_loss/rack/instances").is_null());
}

TEST_F(Topology, ContradictionsAreRefused) {
  expect_refusal("run s.yaml --set cluster.topology.file=topo.csv",
                 "cluster.topology.racks_per_pod: found it beside `file`");
  expect_refusal("run s.yaml --set 'cluster.topology={file: topo.csv, nodes_per_rack: 2}'",
                 "more than one of nodes_per_rack and file");
  expect_refusal(
      "run s.yaml --set 'cluster.topology={file: topo.csv}' --set cluster.pools.cn.count=6",
      "found 9 hosts with a rack in 'topo.csv', expected one for each of the fleet's 10");
}

TEST_F(Topology, TheExamplesShowWhatMixingAndLocalityDo) {
  run("topology --no-report --set cluster.topology.mix=none");
  const double unmixed = number("/network/role_pairs/cross_pod");
  run("topology --no-report");
  EXPECT_LT(number("/network/role_pairs/cross_pod"), unmixed);
  EXPECT_GT(number("/network/role_pairs/cross_pod"), 0);
  run("pod-locality --no-report");
  EXPECT_EQ(number("/network/role_pairs/cross_pod"), 0);
}

}  // namespace
}  // namespace berth::testing
