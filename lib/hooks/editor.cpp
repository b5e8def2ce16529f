#include "hooks/editor.hpp"

#include <nlohmann/json.hpp>

#include <fcntl.h>

#include "base/error.hpp"
#include "config/hook_scripts.hpp"
#include "hooks/added.hpp"
#include "hooks/document.hpp"
#include "hooks/load.hpp"
#include "os/atomic_file.hpp"
#include "os/lock.hpp"
#include "workspace/resolve.hpp"

namespace zero::hooks {
namespace {

/// In the shared format, a group that is left with no hooks goes too.
void erase_entry(Json& document, const Hook& hook) {
  const auto erase = [&](const Json::json_pointer& item) {
    Json& list = document.at(item.parent_pointer());
    list.erase(std::stoul(item.back()));
    return list.empty();
  };
  const Json::json_pointer entry(hook.pointer);
  if (erase(entry) && hook.shared_format) erase(entry.parent_pointer().parent_pointer());
}

void append_entry(Json& document, const Hook& hook) {
  if (document.empty()) document["version"] = document_version;
  Json entry = entry_of(hook);
  Json& hooks = document["hooks"];
  if (!hooks.is_object()) return hooks.push_back(std::move(entry));
  entry.erase("event");
  entry["type"] = "command";
  Json group;
  if (entry.erase("matcher") > 0) group["matcher"] = hook.matcher.text();
  group["hooks"].push_back(std::move(entry));
  hooks[std::string(spec_of(hook.event).shared_name)].push_back(std::move(group));
}

Hooks hooks_in(const Json& document, Scope scope, Exit exit, const std::string& prefix) {
  try {
    return read_document(document, scope).hooks;
  } catch (const Error& error) {
    throw Error(exit, prefix + error.what());
  }
}

}  // namespace

struct HooksFileEditor::Revision {
  std::string old_text;
  Hooks old_hooks;
  std::string text;
  Hooks hooks;
};

HooksFileEditor::HooksFileEditor(Scope scope, Path workspace, const os::Environment& environment)
    : scope_(scope),
      workspace_(std::move(workspace)),
      environment_(environment),
      file_(file_of(scope, workspace_, environment)) {
  if (file_of(Scope::user, workspace_, environment).empty())
    throw Error(Exit::setup, "there is nowhere to keep hooks or their trust; set HOME");
  // Whoever wrote the project could aim a link at any file of the user's.
  if (scope == Scope::project && !is_within(workspace::resolve(file_).path, workspace_))
    throw Error(Exit::setup,
                concat(file_, " leads out of the project; edit it by hand, then run zero trust"));
}

bool HooksFileEditor::add(const Hook& hook) const {
  bool replaced = false;
  edit(hook.id, &hook, [&](Json& document, const Hook* existing) {
    replaced = existing != nullptr;
    if (existing) erase_entry(document, *existing);
    append_entry(document, hook);
  });
  return replaced;
}

void HooksFileEditor::remove(const std::string& id) const {
  edit(id, nullptr, [](Json& document, const Hook* existing) { erase_entry(document, *existing); });
}

void HooksFileEditor::set_enabled(const std::string& id, bool enabled) const {
  edit(id, nullptr, [&](Json& document, const Hook* existing) {
    if (enabled && json::member(document, "enabled") == false)
      throw Error(Exit::setup,
                  concat(file_, " turns all its hooks off with \"enabled\": false; remove that first"));
    document.at(Json::json_pointer(existing->pointer))["enabled"] = enabled;
  });
}

void HooksFileEditor::edit(const std::string& id, const Hook* added, const Change& change) const {
  // One lock for all of a user's edits, so that none is left lying in a project.
  const os::Lock lock = os::Lock::take(concat(file_of(Scope::user, workspace_, environment_), ".lock"));
  const Revision revision = revise(id, added, change);
  scope_ == Scope::user ? write(revision.text) : write_with_trust(revision, added);
}

HooksFileEditor::Revision HooksFileEditor::revise(const std::string& id, const Hook* added,
                                                  const Change& change) const {
  Revision revision{os::read_small_file(file_, MiB).value_or("")};
  Json document;
  try {
    const std::string text = is_blank(revision.old_text) ? "{}" : revision.old_text;
    document = parse_text(text);
    if (json::parse_or_null(text) != document)
      throw Error("it has comments, which would be lost; edit it by hand");
    if (added && json::member(document, "enabled") == false)
      throw Error("it turns all its hooks off with \"enabled\": false; remove that first");
  } catch (const Error& error) {
    throw Error(Exit::setup, concat(file_, ": ", error.what()));
  }
  revision.old_hooks = hooks_in(document, scope_, Exit::setup, concat(file_, ": "));
  const auto existing = std::ranges::find(revision.old_hooks, id, &Hook::id);
  if (existing == revision.old_hooks.end() && !added) {
    throw Error(Exit::usage, concat(file_, " has no hook '", id, "'; see zero hooks list",
                                    scope_ == Scope::project ? ", and pass --user for your own" : ""));
  }
  change(document, existing == revision.old_hooks.end() ? nullptr : &*existing);
  revision.text = json::pretty(document) + '\n';
  revision.hooks = hooks_in(parse_text(revision.text), scope_, Exit::usage, "");
  return revision;
}

void HooksFileEditor::write_with_trust(const Revision& revision, const Hook* added) const {
  config::TrustStore(environment_).update([&](std::map<Path, config::Digests>& projects) {
    if (!added && !projects.contains(workspace_)) {
      write(revision.text);
      return false;
    }
    config::Digests& trusted = projects[workspace_];
    const bool was_whole = trusted.contains("hooks");
    const AddedHooks was = AddedHooks::stored_in(trusted).value_or(AddedHooks());

    AddedHooks now;
    for (const Hook& hook : revision.hooks) {
      if (was_whole || was.ids.contains(hook.id) || (added && hook.id == added->id)) now.ids.insert(hook.id);
    }
    const bool is_whole = now.ids.size() == revision.hooks.size();
    now.digest = is_whole ? config::hooks_digest(workspace_, revision.text)
                          : now.digest_among(revision.hooks, workspace_);

    // This is checked after the new digest is taken, so that a concurrent change can't become trusted with
    // it.
    const auto was_intact = [&](const std::vector<Path>& left_out) {
      return was_whole ? trusted["hooks"] == config::hooks_digest(workspace_, revision.old_text, left_out)
                       : was.digest == was.digest_among(revision.old_hooks, workspace_, left_out);
    };
    // The new hook's own script may have just been added to .zero/hooks.
    if (!was_intact({}) && !(added && was_intact(config::scripts_run_by(added->arguments, workspace_, ""))))
      throw Error(Exit::setup, changed_hooks(workspace_).message());

    write(revision.text);
    trusted.erase(config::added_hooks_part);
    if (is_whole) trusted["hooks"] = now.digest;
    if (!is_whole) now.store_in(trusted);
    return true;
  });
}

void HooksFileEditor::write(const std::string& text) const {
  if (scope_ == Scope::user) return os::write_private_file(file_, text);
  // A project's file is shared with others, so it keeps its owner and mode.
  const Path target = workspace::resolve(file_).path;
  std::error_code reported_below;
  std::filesystem::create_directory(target.parent_path(), reported_below);
  os::Fd directory(open(target.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!directory) throw SystemError(concat("cannot write ", file_));
  os::AtomicFile staged(std::move(directory), target.filename(), text, DEFFILEMODE);
  if (const os::Fd old(open(target.c_str(), O_RDONLY | O_CLOEXEC)); old)
    staged.inherit_from(old, os::status_of(old).st_mode);
  staged.commit();
}

}  // namespace zero::hooks
