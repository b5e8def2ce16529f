#include "protocol/tool.hpp"

#include <array>

namespace zero {

std::string_view name_of(SideEffect effect) {
  constexpr std::array<std::string_view, 6> names{"none", "read", "write", "shell", "network", "unknown"};
  return names.at(static_cast<size_t>(effect));
}

}  // namespace zero
