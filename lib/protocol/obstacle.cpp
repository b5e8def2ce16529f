#include "protocol/obstacle.hpp"

#include <algorithm>

namespace zero {

Strings flags_needed(const Obstacles& obstacles) {
  Strings flags;
  for (const Obstacle& obstacle : obstacles) {
    if (!obstacle.flag.empty() && std::ranges::find(flags, obstacle.flag) == flags.end())
      flags.push_back(obstacle.flag);
  }
  return flags;
}

}  // namespace zero
