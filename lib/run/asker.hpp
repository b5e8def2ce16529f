#pragma once

#include "approval/request.hpp"
#include "interactive/approvals.hpp"
#include "sandbox/gatekeeper.hpp"

namespace zero::run {

/// Stops the calls of --ask, the commands of --ask-run and a spec, until a person has agreed. One who is
/// present is asked. Otherwise the first of them becomes the run's request, and the run ends. It must be the
/// last filter, so that what is shown is what runs.
class Asker : public CallFilter {
 public:
  /// `user` is null when there is nobody to ask.
  Asker(const setup::Plan& plan, const setup::Setup& setup, tools::Context& context,
        interactive::Approvals* user)
      : plan_(plan), setup_(setup), context_(context), user_(user) {}

  /// Whether there is a session in which a request could wait.
  bool has_session = false;

  void before_call(const std::string& id, const ToolSpec& tool, Json& arguments) override;
  void after_call(const std::string& id, const ToolSpec& tool, const Json& arguments,
                  ToolOutput& output) override;
  sandbox::Gatekeeper::Answer ask_about(const Strings& command, const std::string& input);
  bool is_asked_about(const ToolSpec& tool) const;
  Tool submit_spec_tool();

  /// Returns the call that carries out an approved request. It passes once.
  ToolCall let_pass(approval::Request approved);
  std::optional<approval::Request>& pending() { return pending_; }

 private:
  void leave(approval::Request request);

  const setup::Plan& plan_;
  const setup::Setup& setup_;
  tools::Context& context_;
  interactive::Approvals* user_;
  std::optional<approval::Request> pending_;
  std::optional<approval::Request> approved_;
  std::string approved_call_;
  Obstacles refused_commands_;
};

}  // namespace zero::run
