#pragma once

#include <vector>

#include "base/json.hpp"
#include "options.hpp"
#include "setup/setup.hpp"

namespace zero::cmd {

/// As format_table, with each cell masked first: a secret that was cut or put on one line is not found.
std::string masked_table(std::vector<Strings> rows, const mask::Masker& masker);

/// The set-up of the workspace in -C, for the commands that show it. All that they print is masked.
class Inspection {
 public:
  Inspection(const Arguments& arguments, const os::Environment& environment);

  const setup::Setup& setup() const { return *setup_; }
  const config::Settings& settings() const { return setup_->settings; }
  /// The JSON with --json, and else the table.
  void print(const Json& json, const std::vector<Strings>& table) const;

 private:
  bool as_json_;
  mask::Masker masker_;
  std::optional<setup::Setup> setup_;
};

}  // namespace zero::cmd
