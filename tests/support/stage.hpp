#pragma once

#include "support/model_server.hpp"
#include "support/scratch.hpp"

namespace zero::test {

/// A Scratch whose only provider is a scripted model.
class Stage : public Scratch {
 public:
  explicit Stage(std::vector<Step> script, Api api = Api::chat) : model(std::move(script)) {
    model.offer_to(environment, api);
  }

  ModelServer model;

  Result exec(Strings arguments, std::string_view input = "") const {
    arguments.insert(arguments.begin(), "exec");
    return zero(std::move(arguments), input);
  }

  /// Writes the user's config.json.
  void configure(std::string_view json) const { write(home / ".config/zero/config.json", json); }
};

}  // namespace zero::test
