#include "model/request_encoder.hpp"

#include <nlohmann/json.hpp>

namespace zero::model {

struct RequestEncoder::History {
  explicit History(const Query& query)
      : server(query.server),
        dialect(query.dialect),
        fills_reasoning_content(query.fills_reasoning_content) {}

  bool starts(const Query& query) const {
    return server == query.server && dialect == query.dialect &&
           fills_reasoning_content == query.fills_reasoning_content &&
           messages <= query.conversation.messages().size() &&
           digest == query.conversation.exact_digest(messages);
  }

  /// Turns into text the items that a Wire may no longer look at.
  void settle(size_t items_of_last_message) {
    constexpr size_t items_looked_at = 3;
    while (open.size() > std::max(items_looked_at, items_of_last_message)) {
      if (!settled.empty()) settled += ',';
      settled += json::dump(open.front());
      open.erase(0);
    }
  }

  std::string server;
  Dialect dialect;
  bool fills_reasoning_content;
  size_t digest = 0;
  size_t messages = 0;
  std::string settled;
  Json open = Json::array();
};

RequestEncoder::RequestEncoder() = default;
RequestEncoder::~RequestEncoder() = default;

std::string RequestEncoder::body(const Query& query) {
  const Wire& wire = wire_for(query.format);
  if (!history_ || !history_->starts(query)) history_ = std::make_unique<History>(query);
  History& history = *history_;
  for (const auto& messages = query.conversation.messages(); history.messages < messages.size();
       ++history.messages) {
    const size_t earlier_items = history.open.size();
    wire.add_message(history.open, query, messages[history.messages]);
    history.settle(history.open.size() - earlier_items);
  }
  history.digest = query.conversation.exact_digest(history.messages);
  Json::array_t items;
  if (!history.settled.empty()) items.push_back(json::verbatim(history.settled));
  items.insert(items.end(), history.open.begin(), history.open.end());
  return json::dump(wire.encode(query, std::move(items)));
}

}  // namespace zero::model
