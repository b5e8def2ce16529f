#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "model/selection.hpp"
#include "protocol/model.hpp"

namespace zero::model {

/// The model that the user chose, and those that take over from it: a fallback in an outage, and a stronger
/// one when the work stalls. The conversation goes on as it is, so no step is repeated.
class ModelChain : public Model {
 public:
  struct Parts {
    /// The first choice, and then each stronger one.
    std::vector<Selection> ladder;
    std::vector<Selection> fallbacks;
    /// Called for a model when it is first needed.
    std::function<std::unique_ptr<Model>(const Selection&, std::function<bool()> has_fallback)> connect;
    std::function<void(const config::ModelInfo&)> on_switch;
  };

  explicit ModelChain(Parts parts);

  Reply complete(const Conversation& conversation, const Json* answer_schema, Meter& meter,
                 EventSink& events) override;
  int64_t window() const override { return current_->selection.model.context_window; }
  bool escalate(std::string_view why, EventSink& events) override;
  void begin_task(EventSink& events) override;

 private:
  struct Link {
    Selection selection;
    std::unique_ptr<Model> model;
  };

  Link* link_for(Selection selection);
  Link* next_fallback() const;
  void switch_to(Link* link, event::ModelSwitched::Cause cause, std::string_view why, EventSink& events);

  Parts parts_;
  std::deque<Link> links_;  ///< each model once
  std::vector<Link*> ladder_;
  std::vector<Link*> fallbacks_;
  size_t rung_ = 0;
  Link* current_;
  std::vector<const Link*> tried_;  ///< for the present turn
};

}  // namespace zero::model
