#pragma once

#include "map/input.hpp"
#include "map/placeholders.hpp"
#include "map/store.hpp"
#include "setup/options.hpp"

namespace zero::map {

/// What a map would use.
struct Estimate {
  size_t records = 0;
  size_t to_run = 0;
  size_t tried = 0;  ///< how many earlier results it rests on; with none, it is a guess
  int64_t tokens = 0;
  std::optional<Money> cost;  ///< unknown for a model with no price

  std::string as_text() const;
  std::string as_json() const;
};

/// Reads all of `input`, and sends no request. `task` is the prompt as the model gets it, and `has_result` is
/// asked once about each record.
Estimate estimate(Input& input, Placeholders& placeholders, const ResultStore& store,
                  const std::function<bool(const std::string& record)>& has_result, std::string_view task,
                  const setup::Options& options, const os::Environment& environment);

}  // namespace zero::map
