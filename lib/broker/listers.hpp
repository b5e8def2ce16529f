#pragma once

#include <span>

#include "broker/call.hpp"
#include "broker/rights.hpp"

// Programs that list processes run outside the sandbox, where they can be given masked arguments whatever the
// command around them is. Those that list owners do where a user namespace would call all other users nobody.
namespace zero::broker {

struct Listing {
  Path directory;
  Strings arguments;
};

bool lists_processes(std::string_view program);
bool may_list_outside(std::string_view program, const FilterOptions& options);
/// Nothing if it is to run inside: it shows no user, needs its terminal, could do more than list, or names a
/// file that may look different there.
std::optional<Listing> listing_outside(const Call& call, std::string_view program,
                                       std::span<const std::string> arguments,
                                       const SupervisorRights& powers);

}  // namespace zero::broker
