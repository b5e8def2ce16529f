#pragma once

#include "usage/shared_budget.hpp"

namespace zero::usage {

/// A model whose requests wait out a map's rate limit, and are paid for from its shared budget.
class SharedBudgetModel : public Model {
 public:
  SharedBudgetModel(std::unique_ptr<Model> model, std::optional<Price> price, SharedBudget shared)
      : model_(std::move(model)), price_(price.value_or(Price())), shared_(std::move(shared)) {}

  Reply complete(const Conversation& conversation, Meter& meter, EventSink& events) override;

 private:
  std::unique_ptr<Model> model_;
  Price price_;
  SharedBudget shared_;
};

}  // namespace zero::usage
