#pragma once

#include "model/wire.hpp"

namespace zero::model {

/// Makes the bodies of requests. Each repeats the whole conversation, so what was encoded for one is kept for
/// the next, as long as the conversation has only grown and the server takes the same form.
class RequestEncoder {
 public:
  RequestEncoder();
  ~RequestEncoder();

  std::string body(const Query& query);

 private:
  struct History;
  std::unique_ptr<History> history_;
};

}  // namespace zero::model
