// Binds the kernels to a real grid. No linter reads this file, so it holds no logic.
#include <variant>

#include "cuda/launch.hpp"

namespace berth::cuda {
namespace {

struct GpuBlock {
  Key* keys;

  __device__ std::uint32_t x() const { return blockIdx.x; }
  __device__ std::uint32_t y() const { return blockIdx.y; }
  __device__ SharedKeys shared() const { return {keys, kThreads}; }
  __device__ void barrier() const { __syncthreads(); }
  __device__ void atomic_max(Key* key, Key with) const { atomicMax(key, with); }

  template <class Step>
  __device__ void each_thread(const Step& step) const {
    step(threadIdx.x);
  }
};

__global__ void __launch_bounds__(kThreads) update_kernel(const NodeUpdate update) {
  GpuBlock block{nullptr};
  update_nodes(block, update);
}

template <class Policy>
__global__ void __launch_bounds__(kThreads)
    score_kernel(const Policy policy, const ScoreLaunch launch) {
  __shared__ Key keys[kThreads];
  GpuBlock block{keys};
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
