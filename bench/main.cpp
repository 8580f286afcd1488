// Each benchmark gives the `items` that one iteration handles. scripts/bench makes tables of them.
#include <cstdio>
#include <exception>

#include <benchmark/benchmark.h>

int main(int argc, char** argv) try {
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
