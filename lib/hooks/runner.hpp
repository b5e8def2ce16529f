#pragma once

#include "base/path.hpp"
#include "config/settings.hpp"
#include "hooks/verdict.hpp"
#include "mask/masker.hpp"
#include "os/environment.hpp"

namespace zero::hooks {

/// Where hooks run.
struct HookContext {
  Path workspace;
  Path data_directory;
  os::Environment environment;  ///< without provider keys
  const mask::Masker& masker;
  config::Warn warn;
};

/// Runs one hook at a time, within its timeout and into the audit log. All that goes in or out is masked.
class Runner {
 public:
  explicit Runner(HookContext host);

  HookVerdict run(const Hook& hook, const Json& payload);
  /// `value` as a hook is shown it.
  Json masked(Json value) const;
  const HookContext& host() const { return host_; }

 private:
  os::Captured execute(const Hook& hook, const std::string& input) const;
  std::string excerpt(std::string_view text) const;
  void audit(const Hook& hook, const Json& payload, Json record);

  HookContext host_;
  bool audit_has_failed_ = false;
};

}  // namespace zero::hooks
