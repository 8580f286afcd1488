// A scenario as written: a tree of text, in which each value knows where it came from.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace berth {

// A scenario file, or one --set.
struct SettingSource {
  std::string name;
  std::vector<std::filesystem::path> folders;  // relative paths are looked for in each in turn
  bool is_override = false;
};

struct Origin {
  std::shared_ptr<const SettingSource> source{};
  int line = 0;  // from 1; 0 where lines mean nothing
};

struct Setting {
  enum class Kind : std::uint8_t { empty, scalar, list, map };

  Kind kind = Kind::empty;
  std::string key{};   // under which it stands in a map
  std::string text{};  // of a scalar
  std::vector<Setting> children{};
  Origin origin{};

  const Setting* find(std::string_view name) const;
  Setting* find(std::string_view name);

  // An empty setting if there is none of that name.
  const Setting& operator[](std::string_view name) const;
  explicit operator bool() const { return kind != Kind::empty; }
};

// Gathers all that is wrong with a scenario, so that it can be reported at once.
class Problems {
 public:
  // `path` is the key, such as cluster.pools.cn.count.
  void add(const Origin& origin, std::string_view path, std::string_view message);

  // Adds what `other` has to say that is new, on whichever line. The order of calls does not
  // matter.
  void merge(const Problems& other);
  std::size_t size() const { return problems_.size(); }

  // An InputError, with a line for each problem.
  void throw_if_any() const;

 private:
  struct Problem {
    int line;
    std::string place;
    std::string text;
  };
  std::vector<Problem> problems_;
};

std::string join_keys(std::string_view path, std::string_view key);

}  // namespace berth
