#pragma once

#include "usage/shared_budget.hpp"

namespace zero::usage {

/// A model whose requests wait out a map's rate limit, and are paid for from its shared budget.
class SharedBudgetModel : public Model {
 public:
  SharedBudgetModel(std::unique_ptr<Model> model, SharedBudget shared)
      : model_(std::move(model)), shared_(std::move(shared)) {}

  Reply complete(const Conversation& conversation, const Json* answer_schema, Meter& meter,
                 EventSink& events) override;
  int64_t window() const override { return model_->window(); }

 private:
  std::unique_ptr<Model> model_;
  SharedBudget shared_;
};

}  // namespace zero::usage
