#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "config/catalog.hpp"
#include "model/dialect.hpp"
#include "model/think_tags.hpp"
#include "protocol/effort.hpp"
#include "protocol/model.hpp"

// A wire format turns a conversation into a request body, and a stream's frames into a turn. It does no
// I/O and knows nothing of retries.
namespace zero::model {

/// Google's stand-in for the signature of a call that another model made.
constexpr std::string_view no_signature = "skip_thought_signature_validator";

struct Query {
  const Conversation& conversation;
  const config::ModelInfo& model;
  const Dialect& dialect;
  config::WireFormat format;
  std::string server;  ///< native turns are sent back only to the one that they came from
  std::optional<Effort> effort;
  std::optional<int64_t> max_output;
  bool is_flex = false;
  const Json* answer_schema = nullptr;
  /// A server that has sent this field with one turn wants it on all.
  bool fills_reasoning_content = dialect.needs_reasoning_content || has_reasoning_content();

  /// For the turn that answers this query.
  std::string binding() const { return concat(server, " ", conversation.digest()); }
  /// The turn as the provider sent it, or null if it is bound to something else.
  Json native(const AssistantMessage& message) const;
  // A tool, in a form that this server takes.
  std::string description(const ToolSpec& tool) const;
  Json parameters(const ToolSpec& tool) const;  ///< only for json::dump
  /// For the API's structured output; null if it is to get none.
  Json native_schema() const;
  bool has_reasoning_content() const;
};

/// One attempt at a turn, as a Decoder fills it in.
struct Draft {
  Draft(DeltaEmitter& turn_emitter, bool parse_think_tags)
      : emitter(turn_emitter), text(emitter, parse_think_tags) {}

  DeltaEmitter& emitter;
  ThinkTags text;
  std::vector<ToolCall> calls;
  std::optional<Tokens> tokens;
  std::optional<Money> cost;     ///< if the server tells it
  std::string tier;              ///< in which it was served, if the server tells it
  std::optional<Finish> finish;  ///< set by the format's finish signal; a stream that ends without it was cut
  std::string detail;
  bool closed = false;  ///< nothing more will come

  void end(Finish how, std::string why = "");
  /// Adds a call and gives its id, which is made up if `id` is empty or taken.
  std::string add_call(std::string id, std::string name, std::string arguments);
};

class Decoder {
 public:
  explicit Decoder(Draft& draft) : draft_(draft) {}
  virtual ~Decoder() = default;
  /// Decodes one frame that is not an error. Throws a Fault if the model's turn is malformed.
  virtual void take(const Json& frame) = 0;
  /// After the finish signal: adds the calls to the draft, and gives what must be sent back, or null.
  virtual Json conclude() = 0;

 protected:
  Draft& draft_;
};

struct Wire {
  std::string_view auth_header;  ///< "Authorization" takes the key after "Bearer"
  std::pair<std::string_view, std::string_view> version_header;
  /// What follows the base URL's path.
  std::string (*path)(std::string_view base_path, const std::string& model);
  /// The output limit to send when the caller has none, if the API demands one.
  std::optional<int64_t> (*default_cap)(const config::ModelInfo& model);
  /// Adds a message to the list of a request's items. It may look at the items of the one before.
  void (*add_message)(Json& items, const Query& query, const Message& message);
  /// Of `items` it may look at the last three.
  Json (*encode)(const Query& query, Json items);
  std::unique_ptr<Decoder> (*decoder)(Draft& draft);
};

extern const Wire chat_wire;
extern const Wire responses_wire;
extern const Wire messages_wire;
extern const Wire gemini_wire;

const Wire& wire_for(config::WireFormat format);

// For the formats' own use.
template <typename Kind>
std::unique_ptr<Decoder> make_decoder(Draft& draft) {
  return std::make_unique<Kind>(draft);
}
/// A call's arguments, or {} if the model garbled them: sent back as they are, they would be a 400.
Json arguments_of(std::string_view arguments);
/// As arguments_of, but as text, with the model's own spacing where that is valid.
std::string sendable_arguments(const std::string& arguments);
/// A string as it is; an object, which some servers send, as JSON text.
std::string arguments_text(const Json& arguments);
/// Nine letters and digits, the same each time for one id: a form that every server accepts.
std::string short_call_id(std::string_view id);
/// `id` if it is 1 to 40 letters, digits, '_' and '-', which the vendors' own APIs accept; else a short one.
std::string portable_call_id(const std::string& id);
std::string data_url(const Image& image);
/// What a router says that a request has cost.
std::optional<Money> reported_cost(const Json& usage);
/// Asks Claude to cache all up to and with a block.
Json cache_mark();
/// The system prompt as blocks, with a cache mark after the part that other runs have too.
Json marked_system(const Conversation& conversation);
/// From counts in OpenAI's style, where the prompt includes what was cached.
Tokens openai_tokens(const Json& usage, std::string_view input, std::string_view output);
/// Tokens to think with, for the models that take a number and not a level.
int64_t thinking_budget(Effort effort);

}  // namespace zero::model
