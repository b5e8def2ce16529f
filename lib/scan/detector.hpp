#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scan/phrases.hpp"

namespace zero::scan {

struct Finding {
  Tactic tactic;
  double weight;
  std::string words;  ///< as plain_words() gives them
};

struct Detection {
  double score = 0;               ///< from 0 to 1, in hundredths
  std::vector<Finding> findings;  ///< one for each tactic, the weightiest first
};

/// Scores the worst passage of `text`. Different tactics within a few lines of each other add up, as
/// independent chances do; so a long text scores no higher for being long.
Detection detect(std::string_view text);

}  // namespace zero::scan
