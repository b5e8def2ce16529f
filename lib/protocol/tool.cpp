#include "protocol/tool.hpp"

#include "base/enum_names.hpp"

namespace zero {

std::string_view name_of(SideEffect effect) {
  constexpr EnumNames<SideEffect, 6> names{"none", "read", "write", "shell", "network", "unknown"};
  return names.of(effect);
}

}  // namespace zero
