#include "os/environment.hpp"

#include <unistd.h>

#include "base/text.hpp"

namespace zero::os {

Environment Environment::of_this_process() {
  Variables variables;
  for (char** entry = environ; *entry; ++entry) variables.emplace(cut(*entry, '='));
  return Environment(std::move(variables));
}

std::string Environment::get(std::string_view name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? "" : found->second;
}

}  // namespace zero::os
