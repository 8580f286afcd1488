// Puts large arrays on huge pages, which most Linux systems give only when asked. A run reaches
// into them at random, so page faults and TLB misses weigh on it.
#include <cstddef>
#include <cstdlib>
#include <new>

#include <sys/mman.h>

#if defined(MADV_HUGEPAGE) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20U;

void* allocate(std::size_t size, std::size_t alignment) {
  const bool is_large = size >= kHugePage / 3;
  if (is_large) alignment = kHugePage;
  const std::size_t rounded = (size + alignment - 1) & ~(alignment - 1);
  void* memory = rounded >= size ? std::aligned_alloc(alignment, rounded) : nullptr;
  if (memory == nullptr) throw std::bad_alloc();
  if (is_large) madvise(memory, rounded, MADV_HUGEPAGE);
  return memory;
}

}  // namespace

void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<std::size_t>(alignment));
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}

#endif
