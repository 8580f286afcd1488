// Where a scenario's values were written, and what is wrong with them.
#pragma once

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

// What a message says about one value. It is false for a key that the scenario does not have.
struct Written {
  Origin origin{};
  std::string key{};   // such as cluster.pools.cn.count
  std::string text{};  // of a scalar

  explicit operator bool() const { return origin.source != nullptr; }
};

// A value that can be judged only later, such as a name that the trace must have.
template <class Value>
struct Located {
  Value value{};
  Written at{};
};

// Gathers all that is wrong with a scenario, so that it can be reported at once.
class Problems {
 public:
  void add(const Origin& origin, std::string_view key, std::string_view message);
  void add(const Written& at, std::string_view message) { add(at.origin, at.key, message); }

  // `first_line` is 0 where it is not known.
  void add_repeat(const Origin& origin, std::string_view key, int first_line = 0);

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

// "found 'TEXT', expected WHAT"
std::string expected(const Written& found, std::string_view what);

std::string join_keys(std::string_view path, std::string_view key);

}  // namespace berth
