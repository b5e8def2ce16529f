#include "usage/policy_ledger.hpp"

#include "os/temp_directory.hpp"

namespace zero::usage {

std::vector<SharedCap> policy_caps(std::vector<SharedCap> caps) {
  std::erase_if(caps, [](const SharedCap& cap) { return !cap.is_policy; });
  return caps;
}

Ledger policy_ledger() {
  return Ledger(os::lasting_directory("policy"));
}

void count_policy_ledger(CapUsage& standing, std::string_view today) try {
  std::vector<SharedCap> caps;
  for (const CapUsage::Line& line : standing.lines()) caps.push_back(line.cap);
  CapUsage other(policy_caps(caps));
  if (other.lines().empty()) return;
  other.update(policy_ledger(), today, {});
  standing.raise_to(other);
} catch (const SystemError&) {
  // A run goes without it too, and warns.
}

}  // namespace zero::usage
