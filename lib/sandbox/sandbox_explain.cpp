// Finds what the sandbox did to a command that its output would not tell.
#include <algorithm>

#include "mask/stand_in.hpp"
#include "sandbox/caveats.hpp"
#include "sandbox/intent.hpp"
#include "sandbox/sandbox_parts.hpp"
#include "shell/reading.hpp"

namespace zero::sandbox {

void Sandbox::explain(CommandOutcome& outcome, const Intent& intent, const Path& directory,
                      std::string_view output) {
  const Confinement& confinement = parts_->confinement;
  const bool failed = outcome.status.value_or(0) != 0;
  const BlockContext context{policy_.level,
                             confinement.layout(),
                             confinement.has_namespaces(),
                             parts_->caches.substitute_home(),
                             workspace_,
                             parts_->guard.guarded(),
                             directory,
                             failed,
                             intent.only_reads};
  std::vector<broker::Denial> denials = record_->take_denials();
  if (oversight_) {
    std::ranges::move(oversight_->take_denials(), std::back_inserter(denials));
    for (broker::Denial& denial : denials) oversight_->gatekeeper.put_name_for_address(denial);
  }
  outcome.blocks = blocks_among(
      denials, oversight_ ? oversight_->gatekeeper.take_blocks() : std::vector<Block>(), *record_, context);
  outcome.died_of_block = failed && ends_in_block(output, !outcome.blocks.empty(), context);
  std::ranges::move(blocks_in(output, context), std::back_inserter(outcome.blocks));
  std::ranges::move(passing_writes(intent.words, context), std::back_inserter(outcome.blocks));
  std::ranges::move(withheld_among(policy_.variables.withheld, intent.text, failed ? output : ""),
                    std::back_inserter(outcome.blocks));

  const auto is_lister = [](const std::string& word) { return is_one_of(word, shell::listing_programs); };
  const bool is_closed_to_all = confinement.rations_proc() && confinement.has_uncovered_arguments();
  if (confinement.rations_proc() && (is_closed_to_all || !intent.only_lists) &&
      (contains(output, "/proc") || std::ranges::any_of(intent.words, is_lister))) {
    outcome.blocks.push_back(
        {"the processes in /proc", "a host that lets a process trace its own children",
         is_closed_to_all ? "" : "ps, pgrep, top -b and df work alone, or piped into grep, head or sort"});
  }

  for (std::string& caveat :
       caveats_for({intent, output, confinement.has_namespaces(), confinement.has_own_users(),
                    oversight_ ? &oversight_->gatekeeper.grants() : nullptr})) {
    if (told_caveats_.insert(caveat).second) outcome.caveats.push_back(std::move(caveat));
  }

  const bool shows_one = contains(output, mask::stand_in_value);
  for (const auto& [path, stand_in] : workspace_.secrets().hidden().stand_ins) {
    const bool is_in_workspace = is_within(path, workspace_.directory());
    const auto names_it = [&, &path = path](const Path& named) {
      return named == path || (shows_one && is_within(path, named));
    };
    const bool is_setting = path.parent_path() == workspace_.secrets().home();
    const bool reads_as_one = confinement.has_namespaces() || is_setting;
    if (reads_as_one &&
        (is_in_workspace || std::ranges::any_of(intent.paths, names_it) ||
         (is_setting && (shows_one || failed))) &&
        told_stand_ins_.insert(path).second) {
      outcome.stand_ins.push_back(path);
    }
  }
}

}  // namespace zero::sandbox
