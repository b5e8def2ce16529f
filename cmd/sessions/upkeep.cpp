#include <nlohmann/json.hpp>
#include <set>
#include "config/load.hpp"
#include "sessions/verbs.hpp"
#include "undo/blobs.hpp"
#include "undo/garbage.hpp"
#include "upkeep/pruning.hpp"

namespace zero::cmd::sessions {
namespace {

class Remover {
 public:
  explicit Remover(const SessionAccess& access)
      : access_(access), settings_(config::load("/", access.environment, [](const std::string&) {})) {}

  void remove(const std::string& id) {
    if (!access_.arguments.has("dry-run")) upkeep::remove_session(access_.directories.data, id, settings_);
    removed_.push_back(id);
  }

  void finish() const {
    const bool dry = access_.arguments.has("dry-run");
    if (!dry && !removed_.empty()) access_.store.tidy_index();
    if (!dry) undo::collect_garbage(access_.directories.data);
    std::string text;
    for (const std::string& id : removed_) text += concat(dry ? "Would remove " : "Removed ", id, "\n");
    access_.report({{dry ? "wouldRemove" : "removed", removed_}}, text);
  }

 private:
  const SessionAccess& access_;
  config::Settings settings_;
  Strings removed_;
};

Strings faults_of(const Path& directory) {
  Strings faults;
  const undo::Blobs blobs(directory);
  int64_t last = 0;
  session::RecordReader reader(directory);
  reader.read([&](const session::Record& record) {
    if (record.sequence != last + 1)
      faults.push_back(concat("record ", record.sequence, " follows record ", last));
    last = record.sequence;
    for (const undo::Change& change : undo::changes_in(record.payload, "/")) {
      const auto is_lost = [&](const std::optional<undo::FileState>& state) {
        return state && !state->blob.empty() && !blobs.get(state->blob);
      };
      if (is_lost(change.before) || is_lost(change.after))
        faults.push_back(concat("record ", last, " has lost the content of ", change.path.filename()));
    }
  });
  faults.insert(faults.begin(), reader.damage().begin(), reader.damage().end());
  return faults;
}

}  // namespace

Exit remove(const Arguments& arguments, const os::Environment& environment) {
  const SessionAccess access(arguments, environment);
  std::set<std::string> ids;
  for (const std::string& name : arguments.operands()) ids.insert(access.store.resolve(name));
  for (const std::string& id : ids) access.store.lock(id);  // so that none goes if one is in use
  Remover remover(access);
  for (const std::string& id : ids) remover.remove(id);
  remover.finish();
  return Exit::done;
}

Exit prune(const Arguments& arguments, const os::Environment& environment) {
  const SessionAccess access(arguments, environment);
  const std::optional<Duration> age = arguments.parsed("older-than", parse_age, any_age);
  if (!age) throw Error(Exit::usage, "prune needs --older-than, as in --older-than 30d");
  const std::string cutoff =
      os::rfc3339(os::now() - std::min(*age, duration_cast<Duration>(os::now().time_since_epoch())));
  Remover remover(access);
  access.visit_selected([&](const session::Summary& session) {
    if (session.status == "unreadable")
      access.print_notes({concat("keeping ", session.id, ", which cannot be read; see zero sessions check")});
    if (session.status != "unreadable" && session.updated_at < cutoff && !access.store.is_running(session.id))
      remover.remove(session.id);
  });
  remover.finish();
  return Exit::done;
}

Exit check(const Arguments& arguments, const os::Environment& environment) {
  const SessionAccess access(arguments, environment);
  Strings ids = arguments.operands().empty() ? access.store.ids() : Strings();
  if (!ids.empty()) access.store.drop_index();
  for (const std::string& name : arguments.operands()) ids.push_back(access.store.resolve(name));
  Json found = Json::array();
  std::string text;
  for (const std::string& id : ids) {
    Strings faults;
    try {
      faults = faults_of(access.store.directory_of(id));
    } catch (const Error& error) {
      faults = {error.what()};
    }
    for (const std::string& fault : faults) {
      found.push_back({{"sessionId", id}, {"fault", fault}});
      text += concat(id, ": ", fault, "\n");
    }
  }
  access.report({{"checked", ids.size()}, {"faults", found}},
                concat(text, count_of(ids.size(), "session"), ", ", count_of(found.size(), "fault"), "\n"));
  return found.empty() ? Exit::done : Exit::failure;
}

}  // namespace zero::cmd::sessions
