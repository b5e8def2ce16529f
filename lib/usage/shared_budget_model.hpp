#pragma once

#include "usage/shared_budget.hpp"

namespace zero::usage {

/// A model whose requests wait out a map's rate limit, and are paid for from its shared budget.
class SharedBudgetModel : public Model {
 public:
  SharedBudgetModel(std::unique_ptr<Model> model, std::optional<Price> price, SharedBudget pool)
      : model_(std::move(model)), price_(price.value_or(Price())), pool_(std::move(pool)) {}

  Reply complete(const Conversation& conversation, Meter& meter, EventSink& events) override;

 private:
  std::unique_ptr<Model> model_;
  Price price_;
  SharedBudget pool_;
};

}  // namespace zero::usage
