// The one door to the code that nvcc compiles.
#pragma once

#include <cuda_runtime_api.h>

#include "cuda/kernels.hpp"

namespace berth::cuda {

// Whether the driver can load the kernels on the present device.
[[nodiscard]] cudaError_t load_kernels();

[[nodiscard]] cudaError_t launch_kernel(cudaStream_t stream, NodeUpdate update);
[[nodiscard]] cudaError_t launch_kernel(cudaStream_t stream, Formula formula, ScoreLaunch launch);

}  // namespace berth::cuda
