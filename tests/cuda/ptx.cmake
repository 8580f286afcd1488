# Reads the PTX in LIBRARY for what the emulation cannot see: what nvcc has made of the source.
file(STRINGS ${LIBRARY} exact REGEX "^[ \t]*mul\\.rn\\.f32")
if(NOT exact)
  message(FATAL_ERROR "Found no PTX that multiplies with rounding in ${LIBRARY}")
endif()

# Fused, approximate and flushing instructions round unlike the CPU, and one without a rounding mode
# may be fused later. A trap is what nvcc can leave where a constexpr function reads host data.
set(inexact "(fma|mad)\\.r[a-z]\\.|(add|sub|mul)\\.f(32|64)|[a-z0-9.]+\\.(approx|ftz|full)\\.")
file(STRINGS ${LIBRARY} found REGEX "^[ \t]*(@!?%p[0-9]+ +)?(${inexact}|trap;)")
if(found)
  message(FATAL_ERROR "The kernels hold instructions that may change a score: ${found}")
endif()
