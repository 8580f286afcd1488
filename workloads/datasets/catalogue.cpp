// The public traces, and where each is published.
#include <utility>

#include <fmt/core.h>

#include "workloads/datasets/datasets.hpp"

namespace berth {
namespace {

using enum DatasetFile::Need;

// A folder on a server. Those in a repository are pinned to a commit.
struct Source {
  std::string url;

  DatasetFile file(const std::string& name, std::string sha256 = {},
                   DatasetFile::Need need = essential) const {
    return {name, url + '/' + name, std::move(sha256), need};
  }
};

Source github(std::string_view repository, std::string_view commit, std::string_view folder = {}) {
  return {fmt::format("https://raw.githubusercontent.com/{}/{}{}", repository, commit, folder)};
}

Source alibaba(std::string_view folder) {
  return github("alibaba/clusterdata", "7a6c496e4f4b6ce6150be8f881cb051bf2abff42", folder);
}

// For a dataset whose trace is its first file.
Dataset in_one_file(Dataset dataset) {
  dataset.trace = dataset.files.front().name;
  return dataset;
}

Dataset dlrm() {
  return in_one_file(
      {.name = "dlrm-v2025",
       .summary = "Alibaba's GPU-disaggregated DLRM serving trace",
       .home = "https://github.com/alibaba/clusterdata/tree/master/cluster-trace-gpu-v2025",
       .files = {alibaba("/cluster-trace-gpu-v2025")
                     .file("disaggregated_DLRM_trace.csv",
                           "fb17bc4b3f412d5280f70f04a1bdf2adfc4429d1e61237a5b106e86206414295")}});
}

Dataset pai() {
  const Source source{"https://aliopentrace.oss-cn-beijing.aliyuncs.com/v2020GPUTraces"};
  return {.name = "pai-v2020",
          .summary = "Alibaba PAI: a million ML jobs on 1,897 mixed machines",
          .home = "https://github.com/alibaba/clusterdata/tree/master/cluster-trace-gpu-v2020",
          .files = {source.file("pai_job_table.tar.gz",
                                "5aad7f7caac501136d14ed6a48e40546f825d7b0617a3a4f337e2348fe0a6cb0"),
                    source.file("pai_task_table.tar.gz",
                                "cd1d6dc3215d2a8607ccf6b6dd952b5db776df86926c73259fea7c1499ac40e5"),
                    source.file("pai_group_tag_table.tar.gz",
                                "722fef30b7fb7aa50dabd79155614b5423a9d65cf45a9b26c590d57725423a14",
                                companion),
                    source.file("pai_machine_spec.tar.gz",
                                "cc0d38a4045af1b1af8179de8b1b54b1ddd995e6160d6d061a6b1000f1276c2d",
                                companion),
                    source.file("pai_instance_table.tar.gz",
                                "1bf1e423a7ce3f8d086699801c362fd56a7182abdb234139e5ebbed97995ca06",
                                optional),
                    source.file("pai_sensor_table.tar.gz",
                                "9a0b82e8bdf3949281e4ba1423d9b4b34847e52799eecb138966de46da69c7a0",
                                optional),
                    source.file("pai_machine_metric.tar.gz",
                                "53ad917193d3b1dd0f3055e723148b1f36c2f81789b014ea2930a7875892eef5",
                                optional)},
          .nodes = "pai_machine_spec.tar.gz"};
}

Dataset pai_100k() {
  const Source source = alibaba("/cluster-trace-gpu-v2020/simulator/traces/pai");
  return in_one_file(
      {.name = "pai-100k",
       .summary = "100,000 PAI jobs with run-time estimates, the input of the NSDI'22 simulator",
       .home =
           "https://github.com/alibaba/clusterdata/tree/master/cluster-trace-gpu-v2020/simulator",
       .files = {source.file("pai_job_duration_estimate_100K.csv",
                             "04b563bdf706dbb8d0dd167dec19e0a56a1b4c404d64df31e28bcb204ee1ac30"),
                 source.file("pai_job_no_estimate_100K.csv", "", optional)}});
}

Dataset openb() {
  const Source source = alibaba("/cluster-trace-gpu-v2023/csv");
  Dataset dataset{
      .name = "openb-v2023",
      .summary = "Alibaba's GPU-sharing pods and 1,213 GPU nodes, from the ATC'23 paper on FGD",
      .home = "https://github.com/alibaba/clusterdata/tree/master/cluster-trace-gpu-v2023",
      .files = {source.file("openb_pod_list_default.csv",
                            "1ee7ed79c27a3b0861cda8ddba86a004c6aba904caafa329a76ae93ca63834a8"),
                source.file("openb_node_list_gpu_node.csv",
                            "2beca64b4d3dfa342036a34b56a495c6cef9225db836c81f541282cb1df320b5",
                            companion),
                source.file("openb_node_list_all_node.csv",
                            "5a85c2af79c66a1efff8bbcbda430400aae56d8431370d738480967e1a9c6b15",
                            companion)},
      .nodes = "openb_node_list_gpu_node.csv"};
  const std::vector<std::pair<const char*, const char*>> variants{
      {"cpu0", ""},
      {"cpu037", ""},
      {"cpu050", "747f43247bffc2b0bb081d7f61f0705ca8d390dafc0b647e642c92f3baf3ba1e"},
      {"cpu072", ""},
      {"cpu100", "bec1c33fbdde61fd463877534ec79b393aec73e1cbb22d55fab9f166ac480982"},
      {"cpu200", "b7e9d8a1a601da84d6e0b4110b19ef5001be5e4796d33e7b82f166ba95161f87"},
      {"cpu235", ""},
      {"cpu250", "134c21ff96d57533df8a37b67632972884fec9396e77cd0898ddc370cc8e607d"},
      {"cpu300", ""},
      {"gpushare100", "12dbc07d6a49bf8641e2275a2ff5bf7be74b5df7d148d531e135b140b95f9a3d"},
      {"gpushare20", ""},
      {"gpushare40", "d83ce79a4eb6987524bedbb0c65e41aed3a36bf6c1b78b86234c3687a07e1d40"},
      {"gpushare60", "d31809628128a1f24491086eda4af3e23882b9213d3ef57a56ee2d1af69492fe"},
      {"gpushare80", "88b6649369ced40d0fde287d2498ea61ff4b05fccba8bdc95daf6042f2f8431e"},
      {"gpuspec05", ""},
      {"gpuspec10", "2dc7e4cb9480484f08539720b433a9ec9ab5d76b396f3f7557c53a2ff78a7611"},
      {"gpuspec20", "6b9b89ab8913c1c074e994e98f548cf1a872fc5f76f2442ca8cd514a478b00a9"},
      {"gpuspec25", "9d030679a2ccd7e27a7ec9ff15baff34480d22a0012515691fc187e3f35ee68c"},
      {"gpuspec33", "eca4f746db1e5b25864ad021b55ece3943e101a3ebd4574d09dcb95c46117652"},
      {"multigpu20", "d9ec6f6c74fb980cc0b81239470c6353fceea077ea9abd610003b604c7cc2b01"},
      {"multigpu30", "a5e479c6444b1d83eef848159cf00c3cfa13441b2d1e2c113c391b91f1cc5b11"},
      {"multigpu40", "32c9e8731ca07ef96108aa65f2a289bb9aacb47f642ed9e3789f99b242df60eb"},
      {"multigpu50", "206f2f5959db30ecb7c44e7f13197c8ec50b7a35558ad3777cc3662ef0fe5373"},
  };
  for (const auto& [variant, sha256] : variants) {
    dataset.files.push_back(
        source.file(fmt::format("openb_pod_list_{}.csv", variant), sha256, optional));
  }
  return in_one_file(std::move(dataset));
}

Dataset philly() {
  // Git LFS files come from another host.
  const Source publisher{
      "https://media.githubusercontent.com/media/msr-fiddle/philly-traces/"
      "29a1b87fa2d9ed80b83c9e3a37f3a88d382b031d"};
  // The archive has the machine list too, but a run would have to unpack gigabytes to reach it.
  const Source copy = github("Qinghao-Hu/Philly-Trace-Scripts",
                             "2d1478f0b4cd65eb2d80ca489ac2f284164b7441", "/data");
  return in_one_file(
      {.name = "philly",
       .summary = "Microsoft Philly: training jobs of 2017, with attempts and utilisation (1 GB)",
       .home = "https://github.com/msr-fiddle/philly-traces",
       .files = {publisher.file("trace-data.tar.gz",
                                "2037ccf63a725a02be718b0e1aeee6142c90b7f62d0d849295120e9f6ba13d2c"),
                 copy.file("cluster_machine_list",
                           "5a3f3ad190fcf75bb44b8f7e4b1a8d76897255e35657d3038c8e43d021cba22f",
                           companion),
                 copy.file("revised_machine_list.csv",
                           "8662346b8cc6d4c3d80e659ec8bcdc9b32b9badd69eda61f14c47f855a99898e",
                           companion)},
       .nodes = "cluster_machine_list",
       .also_at = {"philly/trace-data"}});
}

Dataset pollux() {
  const Source source =
      github("petuum/adaptdl", "de25dcc90c350b8ade3a710e437a651a8d2efae6", "/simulator/traces");
  return in_one_file(
      {.name = "philly-pollux",
       .summary = "82,247 Philly jobs in one small table, as the authors of Pollux reshaped them",
       .home = "https://github.com/petuum/adaptdl",
       .files = {source.file("philly.csv",
                             "ebffb3dd1589bdf4e7bcd74496201c5ded1d557d498ee14f560463f37ec353da")},
       .also_at = {"philly/derived/pollux_philly.csv"}});
}

Dataset helios(std::string_view name, const std::string& cluster, std::string_view summary) {
  const Source source =
      github("S-Lab-System-Group/HeliosData", "159f0caeec16600b9b6017862952a36aae01c43f");
  return {.name = name,
          .summary = summary,
          .home = "https://github.com/S-Lab-System-Group/HeliosData",
          .shared_folder = "helios",
          .files = {source.file(
              "data.zip", "3d22a5f6c0ae669e2fcbfe4200fa9c48664507bc397c677bad8f085222c032ac")},
          .trace = "data.zip/data/" + cluster,
          .also_at = {"helios/data/" + cluster}};
}

Dataset acme(std::string_view name, std::string_view summary, const DatasetFile& file) {
  return in_one_file({.name = name,
                      .summary = summary,
                      .home = "https://github.com/InternLM/AcmeTrace",
                      .files = {file},
                      .also_at = {"acme/data/job_trace/" + file.name}});
}

Dataset acme_seren() {
  // The publisher keeps this file, of 99 MB, apart from the GitHub repository.
  const Source source{
      "https://huggingface.co/datasets/Qinghao/AcmeTrace/resolve/"
      "a484f7763a7812fc72eb49b8ba865b12fe7638e1/data/job_trace"};
  return acme("acme-seren", "Shanghai AI Lab's LLM jobs of 2023: the Seren cluster",
              source.file("trace_seren.csv",
                          "747854c73ce8b3263b764aa9ff8d866d89903705d31fcd0e0520c33dd14af9a1"));
}

Dataset acme_kalos() {
  const Source source =
      github("InternLM/AcmeTrace", "6d6ac9cd15f3b01151ac6ba00ecddd9156f0dc73", "/data/job_trace");
  return acme("acme-kalos", "Shanghai AI Lab's LLM jobs of 2023: the Kalos cluster",
              source.file("trace_kalos.csv"));
}

Dataset lingjun() {
  const Source source = github("alibaba/alibaba-lingjun-dataset-2023",
                               "2ad3fd1e2fd16222cc018827fb84f3a3ff220bb9", "/data");
  return {.name = "lingjun",
          .summary = "Alibaba Lingjun 2023 (Crux): training jobs, and the network of 847 hosts",
          .home = "https://github.com/alibaba/alibaba-lingjun-dataset-2023",
          .files = {source.file("job.csv"), source.file("worker.csv"),
                    source.file("topo.csv",
                                "95b67f62c4ecb25fd1be816a96c5b10808c4604a83effd4a79d13461a05a3af6",
                                companion)},
          .nodes = "topo.csv",
          .also_at = {"crux/data"}};
}

Dataset supercloud(std::string_view name, std::string_view summary,
                   std::vector<DatasetFile> files) {
  return {.name = name,
          .summary = summary,
          .home = "https://dcc.mit.edu",
          .files = std::move(files),
          .by_hand = "read the publisher's terms of use"};
}

Dataset supercloud_challenge() {
  const Source source{
      "https://mit-supercloud-dataset.s3.amazonaws.com/datacenter-challenge/202201"};
  return in_one_file(supercloud("supercloud", "MIT SuperCloud: the Slurm log of 2021 (by hand)",
                                {source.file("slurm-log.csv")}));
}

Dataset supercloud_hpca() {
  const Source source{"https://mit-supercloud-dataset.s3.amazonaws.com/2022-hpca"};
  return supercloud("supercloud-hpca",
                    "MIT SuperCloud: the HPCA'22 release, with measured GPU use (by hand)",
                    {source.file("scheduler_data.csv"), source.file("dcgm.csv", "", companion)});
}

Dataset blue_waters() {
  return {.name = "bluewaters",
          .summary = "NCSA Blue Waters: Torque accounting logs (by hand)",
          .home = "https://bluewaters.ncsa.illinois.edu/data-sets",
          .by_hand =
              "sign in to Globus, and unpack the years that you want from torque_logs_anonimized "
              "so that the names at the top begin with the year, as in 2019/20190101",
          .entry_prefix = "20"};
}

Dataset ricc() {
  const Source copy = github("DIR-LAB/deep-batch-scheduler",
                             "15c201a2cbf177bbc13ed80b9542fbe0a79b3952", "/gym-code/data");
  return in_one_file(
      {.name = "ricc",
       .summary = "RIKEN RICC 2010: 447,794 CPU jobs, from the Parallel Workloads Archive",
       .home = "https://www.cs.huji.ac.il/labs/parallel/workload/l_ricc/",
       .files = {copy.file("RICC-2010-2.swf.gz",
                           "38b7c5c9843d9a9f3d61a2d8b927f6d39b68b368fb713886b5f2ce3499f2ec82")},
       .also_at = {"swf/RICC-2010-2.swf.gz"}});
}

}  // namespace

std::span<const Dataset> datasets() {
  static const std::vector<Dataset> all{
      dlrm(),
      pai(),
      pai_100k(),
      openb(),
      philly(),
      pollux(),
      helios("helios-earth", "Earth", "SenseTime Helios 2020: the Earth cluster, 872,886 jobs"),
      helios("helios-saturn", "Saturn",
             "SenseTime Helios 2020: the Saturn cluster, 1,753,078 jobs"),
      helios("helios-uranus", "Uranus", "SenseTime Helios 2020: the Uranus cluster, 490,309 jobs"),
      helios("helios-venus", "Venus", "SenseTime Helios 2020: the Venus cluster, 246,708 jobs"),
      acme_seren(),
      acme_kalos(),
      lingjun(),
      supercloud_challenge(),
      supercloud_hpca(),
      blue_waters(),
      ricc(),
  };
  return all;
}

}  // namespace berth
