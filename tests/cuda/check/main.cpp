// The steps of scripts/gpu-check: find a GPU (by the exit status), agree, measure.
#include <array>
#include <chrono>
#include <cstdio>
#include <exception>
#include <optional>
#include <string_view>

#include "cuda/auto_scorer.hpp"
#include "cuda/gpu.hpp"
#include "tests/cuda/check/rates.hpp"
#include "tests/cuda/support/agreement.hpp"
#include "tests/cuda/support/emulated_gpu.hpp"

namespace berth::cuda {
namespace {

struct Size {
  std::size_t nodes;
  std::size_t shapes;  // divides 64

  std::size_t candidates() const { return nodes * shapes; }
};

constexpr auto kSizes = std::to_array<Size>(
    {{256, 4}, {1024, 4}, {1024, 16}, {4096, 16}, {4096, 64}, {16'384, 64}, {65'536, 64}});
constexpr std::size_t kAimSize = std::size_t{1} << 20U;
constexpr double kAim = 20;

bool agree(bool has_gpu, bool with_large_case) {
  Emulation emulation;
  const OpenDevice open = has_gpu ? OpenDevice(open_gpu) : [&] { return emulation.open(); };
  std::vector cases(agreement_cases().begin(), agreement_cases().end());
  if (has_gpu && with_large_case) cases.push_back(kLargeCase);
  std::size_t runs = 0;
  std::size_t failures = 0;
  for (const PlacementInfo& policy : placement_policies()) {
    for (const AgreementCase& setting : cases) {
      const auto difference = first_disagreement(open, policy.name, setting, ++runs);
      if (!difference) continue;
      std::printf("DIFFERENT: %s\n", difference->c_str());
      ++failures;
    }
  }
  std::printf("%s agrees with the scalar back end in %zu of %zu cases (%zu policies).\n",
              has_gpu ? "The GPU" : "The emulated grid, on the CPU,", runs - failures, runs,
              placement_policies().size());
  return failures == 0;
}

void print_verdict(Result result, double gain_at_aim, std::optional<std::size_t> break_even) {
  if (result == Result::best) {
    std::printf("At %zu candidates CUDA is %.2f times all-core SIMD; the aim of %.0f is %s.\n",
                kAimSize, gain_at_aim, kAim, gain_at_aim >= kAim ? "met" : "NOT met");
  } else if (break_even) {
    std::printf("Break-even: CUDA beats SIMD on one core from %zu candidates on.\n", *break_even);
  } else {
    std::printf("Break-even: none; SIMD on one core is faster at the largest size.\n");
  }
}

void print_table(const char* policy, Result result, bool has_gpu) {
  std::printf("\n%s, returning %s\n", policy,
              result == Result::best ? "the best node" : "all scores, as the engine asks");
  std::printf("%7s %6s %10s %9s %9s %9s %9s %10s %9s\n", "nodes", "shapes", "candidates", "scalar",
              "SIMD", "SIMD all", "CUDA", "x SIMD all", "bandwidth");
  double gain_at_aim = 0;
  std::optional<std::size_t> break_even;
  for (const Size& size : kSizes) {
    Rates rates(size.nodes);
    const double one_core = rates.on_cpu(policy, Backend::simd, 1, result);
    const double all_cores = rates.on_cpu(policy, Backend::simd, usable_cores(), result);
    std::printf("%7zu %6zu %10zu %9.1f %9.1f %9.1f ", size.nodes, size.shapes, size.candidates(),
                rates.on_cpu(policy, Backend::scalar, 1, result) / 1e6, one_core / 1e6,
                all_cores / 1e6);
    if (!has_gpu) {
      std::printf("%9s %10s %9s\n", "-", "-", "-");
      continue;
    }
    const double cuda = rates.on_device(open_gpu, policy, size.shapes, result);
    std::printf("%9.1f %10.2f %8.1f%%\n", cuda / 1e6, cuda / all_cores,
                100 * cuda * rates.bytes_per_candidate(policy, result) / peak_bytes_per_second());
    if (size.candidates() == kAimSize) gain_at_aim = cuda / all_cores;
    if (cuda <= one_core) break_even.reset();
    if (cuda > one_core && !break_even) break_even = size.candidates();
  }
  if (has_gpu) print_verdict(result, gain_at_aim, break_even);
}

void measure(bool has_gpu) {
  if (has_gpu) {
    const auto start = std::chrono::steady_clock::now();
    open_gpu();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::printf("GPU: %s, peak %.0f GB/s; creating the context took %.2f s.\n",
                gpu_facts().name.c_str(), peak_bytes_per_second() / 1e9, taken.count());
  }
  std::printf("Millions of candidates a second, on synthetic nodes. SIMD all: %zu cores.\n",
              usable_cores());
  for (const char* policy : {"best-fit", "fgd", "headroom"}) {
    for (const Result result : {Result::best, Result::scores}) print_table(policy, result, has_gpu);
    RandomCluster cluster(1, 1, Mix::usual, 1);
    std::printf("--backend auto assumes a break-even of %zu.\n",
                assumed_thresholds(*cluster.make_policy(policy, Backend::simd)).batch);
  }
}

int run(std::string_view command) {
  const std::optional<std::string> missing = gpu_facts().what_is_missing();
  if (command == "find") return missing ? 1 : 0;
  if (command == "agree" || command == "agree-small")
    return agree(!missing, command == "agree") ? 0 : 1;
  if (command != "measure") {
    std::fprintf(stderr, "usage: gpu_check find|agree|agree-small|measure\n");
    return 2;
  }
  measure(!missing);
  if (missing) std::printf("\nNo GPU was tested or measured: %s\n", missing->c_str());
  return 0;
}

}  // namespace
}  // namespace berth::cuda

int main(int argc, char** argv) {
  try {
    return berth::cuda::run(argc == 2 ? argv[1] : "");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gpu_check: %s\n", error.what());
    return 1;
  }
}
