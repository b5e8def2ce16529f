#pragma once

#include "base/json_schema.hpp"
#include "run/journal.hpp"
#include "run/workbench.hpp"

namespace zero::run {

/// How a run's conversation starts: with a system prompt, and with what an earlier session left. That session
/// keeps its prompt while the set-up is the same, since the provider's cache and the model's reasoning are
/// bound to it.
class ConversationStart {
 public:
  /// Takes the earlier messages out of `journal`, and opens its spooled input to the tools. `schema` is null
  /// if there is none.
  ConversationStart(const setup::Plan& plan, const setup::Setup& setup, Workbench& bench, Journal& journal,
                    const JsonSchema* schema);

  Conversation& conversation() { return *conversation_; }
  /// What run_start should hold so that a later run can tell what has changed.
  session::Labels labels() const;
  /// What has changed since the earlier run, for the model. Each piece is given once.
  Strings take_news();
  void add_news(std::string news) { news_.push_back(std::move(news)); }

 private:
  bool keeps_earlier_prompt() const { return journal_.earlier_label("setupDigest") == setup_digest_; }

  Journal& journal_;
  std::string setup_digest_;
  std::optional<Conversation> conversation_;
  bool told_date_ = false;
  Strings news_;
};

}  // namespace zero::run
