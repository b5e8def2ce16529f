#include "protocol/effort.hpp"

#include "base/enum_names.hpp"

namespace zero {
namespace {

constexpr EnumNames<Effort, 7> effort_names{"none", "minimal", "low", "medium", "high", "xhigh", "max"};

}  // namespace

std::string_view name_of(Effort effort) {
  return effort_names.of(effort);
}

std::optional<Effort> parse_effort(std::string_view name) {
  return effort_names.parse(name);
}

}  // namespace zero
