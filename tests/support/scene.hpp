#pragma once

#include "support/host.hpp"
#include "support/model_server.hpp"

namespace zero::test {

/// A Host with a scripted model.
class Scene : public Host {
 public:
  Scene(SetUp set_up, std::vector<Step> script) : Host(set_up), model(std::move(script)) {
    model.offer_to(environment);
  }

  Result exec(Strings options = {}, const std::string& level = "low") const {
    options.insert(options.begin(), {"zero", "exec", "--auto", level, "task"});
    return run(std::move(options));
  }
  Strings results() const { return model.last_seen().results; }

  ModelServer model;
};

}  // namespace zero::test
