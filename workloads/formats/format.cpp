#include "workloads/formats/format.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace berth {

Format dlrm_format();
Format pai_format();
Format pai_100k_format();
Format openb_format();
Format philly_format();
Format philly_pollux_format();
Format helios_format();
Format acme_format();
Format lingjun_format();
Format supercloud_format();
Format torque_format();
Format sacct_format();
Format swf_format();
Format plain_format();

const std::vector<Format>& known_formats() {
  static const std::vector<Format> formats{
      dlrm_format(),    pai_format(),           pai_100k_format(), openb_format(),
      philly_format(),  philly_pollux_format(), helios_format(),   acme_format(),
      lingjun_format(), supercloud_format(),    torque_format(),   sacct_format(),
      swf_format(),
      plain_format(),  // last, so that it loses to every other
  };
  return formats;
}

const Format& format_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Format& format : known_formats()) {
    if (format.name == name) return format;
    names.push_back(format.name);
  }
  throw InputError(fmt::format("unknown trace format {}, expected one of {}{}", in_quotes(name),
                               list_of(names, names.size()), did_you_mean(name, names)));
}

void Reading::refuse_estimate_column(std::string_view file) const {
  if (!source.estimate_column) return;
  Place{file}.fail(fmt::format(
      "cannot take estimates from column {}, since this format has no named columns; the estimator "
      "'requested' uses time limits, where a trace has them",
      in_quotes(*source.estimate_column)));
}

}  // namespace berth
