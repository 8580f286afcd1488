// Binds the kernels to a real grid. No linter reads this file, so it holds no logic.
#include <variant>

#include <cub/block/block_reduce.cuh>

#include "cuda/launch.hpp"

namespace berth::cuda {
namespace {

struct GpuBlock {
  __device__ std::uint32_t x() const { return blockIdx.x; }
  __device__ std::uint32_t y() const { return blockIdx.y; }

  template <class Step>
  __device__ void each_thread(const Step& step) const {
    step(threadIdx.x);
  }

  template <class Step>
  __device__ void raise_to_max(Key& key, const Step& step) const {
    using Reduce = cub::BlockReduce<Key, kThreads>;
    __shared__ Reduce::TempStorage storage;
    const Key most =
        Reduce(storage).Reduce(step(threadIdx.x), [](Key a, Key b) { return larger(a, b); });
    if (threadIdx.x == 0) atomicMax(&key, most);  // the others hold only part of the maximum
  }
};

__global__ void __launch_bounds__(kThreads) update_kernel(const NodeUpdate update) {
  GpuBlock block;
  update_nodes(block, update);
}

template <class Policy>
__global__ void __launch_bounds__(kThreads)
    score_kernel(const Policy policy, const ScoreLaunch launch) {
  GpuBlock block;
  score_pieces(block, policy, launch);
}

// Unlike <<<>>>, this returns the status of this very launch. The arguments are copied at once.
template <class... Arguments>
cudaError_t start(void (*kernel)(Arguments...), Grid grid, cudaStream_t stream,
                  Arguments&... arguments) {
  void* addresses[] = {&arguments...};
  return cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(grid.x, grid.y),
                          dim3(kThreads), addresses, 0, stream);
}

}  // namespace

cudaError_t load_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, update_kernel);
}

cudaError_t launch_kernel(cudaStream_t stream, NodeUpdate update) {
  return start(update_kernel, update.grid(), stream, update);
}

cudaError_t launch_kernel(cudaStream_t stream, Formula formula, ScoreLaunch launch) {
  return std::visit(
      [&]<class Policy>(Policy& policy) {
        return start(score_kernel<Policy>, launch.grid(), stream, policy, launch);
      },
      formula);
}

}  // namespace berth::cuda
