#include "base/shared_library.hpp"

#include <map>
#include <mutex>
#include <stdexcept>

#define BOOST_DLL_USE_STD_FS
#include <boost/dll/shared_library.hpp>
#include <fmt/core.h>

namespace berth {

void* find_symbol(const std::string& library, const char* symbol, Binding binding) {
  namespace mode = boost::dll::load_mode;
  static std::mutex mutex;
  // Never destroyed, since a library's code may still run while the program exits.
  static auto& loaded = *new std::map<std::string, boost::dll::shared_library>;

  const std::lock_guard lock(mutex);
  boost::dll::shared_library& opened = loaded[library];
  if (!opened) {
    std::error_code error;
    opened.load(library, error,
                mode::search_system_folders |
                    (binding == Binding::lazy ? mode::rtld_lazy : mode::rtld_now) |
                    (binding == Binding::global ? mode::rtld_global : mode::rtld_local));
    if (error) {
      const char* cause = dlerror();  // Boost's code is the same for every cause
      throw std::runtime_error(cause != nullptr ? cause : error.message());
    }
  }
  return opened.has(symbol) ? &opened.get<char>(symbol) : nullptr;
}

void* load_symbol(const char* library, const char* symbol) try {
  if (void* address = find_symbol(library, symbol, Binding::lazy)) return address;
  throw std::runtime_error(fmt::format("It lacks {}.", symbol));
} catch (const std::runtime_error& error) {
  throw std::runtime_error(
      fmt::format("cannot load {}; is it installed? {}", library, error.what()));
}

}  // namespace berth
