#pragma once

#include "usage/cap_usage.hpp"

// HOME and XDG_DATA_HOME move the user's ledger, and no variable may lift a policy's budget. So that budget
// is also held in a second ledger, whose place follows from the user's id alone. The first still counts,
// since a service may get an empty /var/tmp at each start.
namespace zero::usage {

/// Those among `caps` that the policy sets.
std::vector<SharedCap> policy_caps(std::vector<SharedCap> caps);
/// Throws a SystemError if its directory can't be made, or is someone else's.
Ledger policy_ledger();
/// Raises the policy's lines to what that ledger has, if it can be read.
void count_policy_ledger(CapUsage& standing, std::string_view today);

}  // namespace zero::usage
