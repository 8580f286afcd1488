#include "io/results/result_folder.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/results/manifest.hpp"

namespace berth {

namespace fs = std::filesystem;

ResultFolder::ResultFolder(const fs::path& target, ResultKind kind)
    : kind_(kind), shown_as_(target) {
  if (target.empty()) throw InputError("--out: found nothing, expected the name of a folder");
  target_ = fs::weakly_canonical(fs::absolute(target));
  if (!target_.has_filename()) target_ = target_.parent_path();
  check_target();
}

void ResultFolder::check_target() const {
  const auto refuse = [&](std::string_view why) {
    throw InputError(fmt::format(
        "--out {}: {}; expected a new folder, an empty one or an earlier result of `berth {}`",
        printable(shown_as_.string()), why, command_of(kind_)));
  };
  fs::path existing = target_;
  while (!fs::exists(fs::symlink_status(existing))) existing = existing.parent_path();
  if (!fs::is_directory(existing))
    refuse(fmt::format("{} is not a folder", printable(existing.string())));
  if (existing != target_) return;
  if (const auto other = other_kind_in(target_, kind_))
    refuse(fmt::format("it holds a result of `berth {}`", command_of(*other)));
  if (const auto name = first_foreign_file(target_))
    refuse(fmt::format("it holds {}, which berth did not write", in_quotes(name->string())));
  if (fs::equivalent(target_, ".")) refuse("it is the current folder");
}

void ResultFolder::spare(const fs::path& input) const {
  if (input.empty()) return;
  const fs::path relative = fs::weakly_canonical(input).lexically_relative(target_);
  if (*relative.begin() == "..") return;
  throw InputError(
      fmt::format("--out {}: replacing it would remove the input {}; expected another folder",
                  printable(shown_as_.string()), printable(input.string())));
}

Staging& ResultFolder::staging() {
  return staging_ ? *staging_ : staging_.emplace(target_, shown_as_);
}

void ResultFolder::commit() {
  check_target();  // again, since a run may take long
  staging().commit_folder();
}

}  // namespace berth
