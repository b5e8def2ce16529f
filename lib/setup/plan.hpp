#pragma once

#include "extension/command.hpp"
#include "extension/specialist.hpp"
#include "setup/options.hpp"
#include "setup/setup.hpp"

namespace zero::setup {

/// What the user and the trusted project have brought to a run, read once.
struct Extensions {
  extension::Plugins plugins;
  extension::Items skills;
  extension::Items specialists;
};

/// What a run will do: its command line, completed by the session that it resumes, by a /command and by its
/// specialist. A member here takes the place of the option of the same name.
struct Plan {
  explicit Plan(const Options& given);

  /// Moves the run to another directory. Relative paths in its options keep their meaning.
  void move_to(const Path& directory);
  /// Also holds the run to the policy.
  void apply_config(const Setup& setup);
  /// Applies the config, reads the extensions, expands a /command in the prompt, and applies the specialist.
  /// A flag beats the command, and the command beats the specialist.
  void apply_extensions(const Setup& setup);
  /// Whether another run has handed this one a task.
  bool is_delegate() const { return !agent.empty() && options.session.depth > 0; }

  const Options& options;
  InputOptions input;
  workspace::Bounds bounds;
  std::optional<Path> output_schema;
  std::string system;
  std::optional<std::string> provider;
  std::optional<std::string> model;
  bool model_is_from_file = false;  ///< a command or a specialist named it, perhaps for another provider
  std::optional<Effort> effort;
  Strings fallbacks;
  Strings escalations;
  bool is_flex = false;
  Mode mode;
  Level level = Level::read;
  Level highest_level = Level::high;  ///< that a user who is present may grant
  grant::Grants grants;
  Strings allowed_tools;
  Strings asked_tools;
  usage::Caps caps;
  int64_t max_turns = 0;
  Duration timeout;
  std::optional<std::string> verify;
  bool self_corrects = false;
  std::vector<extension::InlineCommand> inline_commands;  ///< of the /command in the prompt
  std::string job;
  std::string agent;
  std::string agent_prompt;
  std::optional<Strings> enabled_tools;  ///< if there is such a list, every other tool is denied
  Strings denied_tools;
  bool needs_prompt = true;          ///< false if there is an earlier task to finish
  bool had_untrusted_input = false;  ///< in an earlier run of the session
  Extensions extensions;
  /// `zero mcp serve` has no model. It starts no servers, since it may be one of them, and its file tools
  /// stay in the workspace.
  bool serves_mcp = false;
};

extension::SearchContext search_context_of(const Setup& setup);

/// A message of an interactive run, with a /command expanded. The run's model and specialist are fixed by
/// then.
extension::Expansion expanded_message(std::string text, const Plan& plan, const Setup& setup);

}  // namespace zero::setup
