#pragma once

#include <functional>
#include <set>

#include "model/fault.hpp"
#include "protocol/conversation.hpp"

namespace zero::model {

/// The images and signed turns that a server has refused. They stay in the session, but are left out of this
/// run's requests, each of which would fail otherwise.
class RefusedParts {
 public:
  /// Notes the parts of `sent` that `fault` objects to, and says what is left out. Nothing if there are none.
  std::optional<std::string> learn(const Fault& fault, const Conversation& sent);
  /// Notes the images that the model is known not to take, which spares a request.
  void foresee(const Conversation& conversation, const std::function<bool(const Image&)>& is_taken);
  /// Nothing if no part has been refused.
  std::optional<Conversation> left_out_of(const Conversation& conversation) const;

 private:
  std::optional<std::string> refuse_images(const std::vector<Message>& messages);
  std::optional<std::string> refuse_signed_turns(const std::vector<Message>& messages);

  std::set<size_t> hashes_;
};

}  // namespace zero::model
