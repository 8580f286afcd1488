#pragma once

#include <malloc.h>

namespace berth::cli {

// Each run asks for much the same memory as the last. Handing it back in between would cost page
// faults, and make the threads wait for each other in the kernel.
inline void keep_freed_memory() {
#ifdef M_MMAP_THRESHOLD
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
}

}  // namespace berth::cli
