#pragma once

#include <nlohmann/json.hpp>
#include "support/check.hpp"
#include "support/records.hpp"
#include "support/tree.hpp"
#include "undo/conclusion.hpp"
#include "undo/diff.hpp"
#include "undo/rewind.hpp"
#include "undo/tracker.hpp"

namespace zero::test {

/// A run with a tracker and no model. Its commands are scripts that the test runs.
class TrackedRun : EventSink {
 public:
  TrackedRun(const Tree& tree, const std::string& id)
      : tree_(tree),
        log(session::Store(directories_.data), id),
        tracker_(log, context, directories_, true, *this) {
    begin();
  }

  void begin() {
    tracker_.emit(event::RunStarted{.conversation = conversation_});
    log.append("run_start", {{"version", 1}, {"cwd", tree_.work}});
  }

  void command(const std::string& script) {
    context.before_command();
    REQUIRE_THAT(tree_.shell(script), Exits(0));
  }
  void end() { tracker_.emit(event::RunEnded{}); }
  std::vector<FileStat> changed_files() { return tracker_.changed_files(); }

  undo::Timeline timeline() const { return {log.directory(), log.summary()}; }
  undo::RewindPlan rewind(int64_t target = 0, bool force = false) {
    undo::RewindPlan plan(log.directory(), timeline(), target, force);
    CHECK(plan.conflicts.empty());
    CHECK(undo::rewind(log, plan).empty());
    return plan;
  }
  std::string diff() const {
    std::string patch;
    undo::write_diff(log.directory(), timeline(), masker_, [&](std::string_view more) { patch += more; });
    return patch;
  }

 private:
  void emit(const Event& /*event*/) override {}

  const Tree& tree_;
  config::Directories directories_{tree_.environment};
  Conversation conversation_{"", {}};
  mask::Masker masker_;
  workspace::Workspace workspace_ = tree_.open();
  os::TempDirectory temp_{tree_.environment};

 public:
  tools::Context context{workspace_, temp_, masker_, KiB};
  session::Log log;

 private:
  undo::Tracker tracker_;
};

}  // namespace zero::test
