#pragma once

#include "extension/specialist.hpp"
#include "run/attachment.hpp"

namespace zero::run {

/// What the user and the trusted project have brought to a run, read once.
struct Extensions {
  extension::Plugins plugins;
  extension::Items skills;
  extension::Items specialists;
};

extension::Scene scene_of(const Setup& setup);

/// `options` with its extensions read, a /command in its prompt expanded, and its --agent applied. A flag
/// beats the command, and the command beats the specialist.
Options with_extensions(Options options, const Setup& setup);

/// A message of an interactive run, with a /command expanded. The run's model and specialist are fixed by
/// then.
std::string expanded_message(std::string text, const Options& options, const Setup& setup);

// Each gives null in a run that has no model, and attach_plugins also if there is no plugin.
std::unique_ptr<Attachment> attach_skills(const Site& site);
std::unique_ptr<Attachment> attach_plugins(const Site& site);
std::unique_ptr<Attachment> attach_specialists(const Site& site);

}  // namespace zero::run
