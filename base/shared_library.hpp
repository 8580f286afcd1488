// Libraries that are loaded at run time: plugins, and those that would slow every start.
#pragma once

#include <cstdint>
#include <string>

namespace berth {

enum class Binding : std::uint8_t {
  lazy,
  now,     // a symbol that the library lacks is reported at once
  global,  // likewise, and libraries that are loaded later see its own
};

// The address of `symbol` in `library`, or null. The library is loaded if need be, and stays.
// Throws std::runtime_error, in the loader's words.
void* find_symbol(const std::string& library, const char* symbol, Binding binding);

// Of a library that the system should have. Throws std::runtime_error.
void* load_symbol(const char* library, const char* symbol);

}  // namespace berth

// A C function of `library`, with the type that its header declares. Each use looks it up once.
#define BERTH_LOADED(library, function)                                                    \
  ([] {                                                                                    \
    static const auto loaded =                                                             \
        reinterpret_cast<decltype(&(function))>(::berth::load_symbol(library, #function)); \
    return loaded;                                                                         \
  }())
