// The environment variables that make ordinary programs work in the sandbox.
#include "sandbox/git_settings.hpp"
#include "sandbox/grant_variables.hpp"
#include "sandbox/intent.hpp"
#include "sandbox/sandbox_parts.hpp"

namespace zero::sandbox {

os::Environment Sandbox::common_variables() {
  const Confinement& confinement = parts_->confinement;
  os::Environment variables = policy_.variables.passed;
  variables.set("TMPDIR", temp_.path());
  // Chromium would end at once if it could make no directory for its crash reports.
  variables.set("BREAKPAD_DUMP_LOCATION", temp_.path());
  // These look for updates of their own accord, which would be reported as a blocked connection.
  if (policy_.level < Level::medium) {
    variables.set("NPM_CONFIG_UPDATE_NOTIFIER", "false");
    variables.set("PIP_DISABLE_PIP_VERSION_CHECK", "1");
  }
  const Path shared = confinement.has_namespaces() ? shared_in_view : confinement.layout().shared;
  if (policy_.gatekeeper)
    set_grant_variables(variables, *policy_.gatekeeper, policy_.level,
                        [&](std::string_view content) { return shared / parts_->shared.add(content); });
  silence_sequence_editor(variables, workspace_);
  if (confinement.has_namespaces())
    keep_stand_ins_out_of_git(variables, workspace_, confinement.layout().places, parts_->shared);
  return variables;
}

os::Environment Sandbox::variables_for(const Intent& intent) {
  const Confinement& confinement = parts_->confinement;
  os::Environment variables = parts_->variables;
  std::string java_options =
      confinement.layout().private_tmp.empty() ? concat(" -Djava.io.tmpdir=\"", temp_.path(), "\"") : "";
  if (confinement.has_mirrors()) {
    // find and du would give wrong results in a home that is made of links.
    parts_->caches.point_at_mirrors(variables, !intent.looks_at_home);
    if (variables.get("HOME") != policy_.variables.passed.get("HOME"))
      java_options += concat(" -Duser.home=\"", variables.get("HOME"), "\"");
  }
  // Java heeds neither TMPDIR nor HOME.
  if (!java_options.empty())
    variables.set("JAVA_TOOL_OPTIONS",
                  std::string(trim(java_options + " " + variables.get("JAVA_TOOL_OPTIONS"))));
  return variables;
}

}  // namespace zero::sandbox
