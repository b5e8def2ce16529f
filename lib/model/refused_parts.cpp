#include "model/refused_parts.hpp"

#include "base/text.hpp"

namespace zero::model {
namespace {

size_t hash_of_part(std::string_view bytes) {
  return std::hash<std::string_view>()(bytes);
}

/// Calls `take` with the text and the images of each part of a message that can have images.
template <typename AnyMessage>
void for_each_illustrated(AnyMessage& message, const auto& take) {
  if (auto* user = std::get_if<UserMessage>(&message)) take(user->text, user->images);
  if (auto* batch = std::get_if<ToolResults>(&message)) {
    for (auto& result : batch->results) take(result.output, result.images);
  }
}

bool objects_to_signed_turn(std::string_view words) {
  const bool names_reasoning = contains(words, "thinking") || contains(words, "thought");
  return contains(words, "encrypted_content") ||
         (names_reasoning && (contains(words, "signature") || contains(words, "block")));
}

}  // namespace

std::optional<std::string> RefusedParts::learn(const Fault& fault, const Conversation& sent) {
  if (fault.kind != Fault::Kind::rejected) return std::nullopt;
  if (objects_to_signed_turn(fault.words)) return refuse_signed_turns(sent.messages());
  return contains(fault.words, "image") ? refuse_images(sent.messages()) : std::nullopt;
}

void RefusedParts::foresee(const Conversation& conversation,
                           const std::function<bool(const Image&)>& is_taken) {
  for (const Message& message : conversation.messages()) {
    for_each_illustrated(message, [&](const std::string& /*text*/, const std::vector<Image>& images) {
      for (const Image& image : images) {
        if (!is_taken(image)) hashes_.insert(hash_of_part(image.base64));
      }
    });
  }
}

/// The newest go first, since the server has most likely taken the older ones before.
std::optional<std::string> RefusedParts::refuse_images(const std::vector<Message>& messages) {
  for (auto message = messages.rbegin(); message != messages.rend(); ++message) {
    size_t count = 0;
    for_each_illustrated(*message, [&](const std::string& /*text*/, const std::vector<Image>& images) {
      for (const Image& image : images) count += hashes_.insert(hash_of_part(image.base64)).second ? 1 : 0;
    });
    if (count > 0) return concat("leaving ", count_of(count, "image"), " out");
  }
  return std::nullopt;
}

/// A signature covers all that came before it, so one changed message spoils each that follows.
std::optional<std::string> RefusedParts::refuse_signed_turns(const std::vector<Message>& messages) {
  const size_t known = hashes_.size();
  for (const Message& message : messages) {
    const auto* assistant = std::get_if<AssistantMessage>(&message);
    if (assistant && !assistant->native.json.empty()) hashes_.insert(hash_of_part(assistant->native.json));
  }
  return hashes_.size() > known ? std::optional("leaving its earlier reasoning out") : std::nullopt;
}

std::optional<Conversation> RefusedParts::left_out_of(const Conversation& conversation) const {
  if (hashes_.empty()) return std::nullopt;
  const auto is_refused = [&](const Image& image) { return hashes_.contains(hash_of_part(image.base64)); };
  std::vector<Message> messages = conversation.messages();
  for (Message& message : messages) {
    auto* assistant = std::get_if<AssistantMessage>(&message);
    if (assistant && hashes_.contains(hash_of_part(assistant->native.json))) assistant->native = {};
    for_each_illustrated(message, [&](std::string& text, std::vector<Image>& images) {
      if (const size_t count = std::erase_if(images, is_refused))
        text += concat("\n[You can't see ", count_of(count, "image"),
                       " here, which the server refused. If you can see any, a smaller PNG may do.]");
    });
  }
  return conversation.with(std::move(messages));
}

}  // namespace zero::model
