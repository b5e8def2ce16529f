#include "chat/past.hpp"

#include <nlohmann/json.hpp>

#include "protocol/event_json.hpp"
#include "session/message_json.hpp"
#include "session/store.hpp"

namespace zero::chat {
namespace {

constexpr size_t max_recent_sessions = 9;

}  // namespace

void Gauges::add(const Tokens& request, std::optional<Money> its_cost) {
  context = request.total();
  tokens += request.total();
  cost = known_sum(cost, its_cost);
}

std::vector<Exchange> exchanges_of(const config::Folders& folders, const std::string& session) {
  std::vector<Exchange> exchanges;
  std::optional<int64_t> before_run;
  session::read_live_records(
      session::Store(folders.data).folder_of(session), [&](const session::Record& record) {
        if (record.type == "run_start") before_run = record.sequence - 1;
        const std::string& text = json::text(record.payload, "content");
        if (record.type != "message" || text.empty() || session::is_aside(record.payload)) return;
        if (json::text(record.payload, "role") == "user") {
          exchanges.push_back({text, "", record.created_at,
                               std::exchange(before_run, std::nullopt).value_or(record.sequence - 1)});
        } else if (!exchanges.empty()) {
          exchanges.back().answer = text;
        }
      });
  return exchanges;
}

/// A rewind empties the window, but gives no money back.
Gauges gauges_of(const config::Folders& folders, const std::string& session) {
  const Path folder = session::Store(folders.data).folder_of(session);
  Gauges spent;
  Gauges live;
  const auto adding_to = [](Gauges& gauges) {
    return [&gauges](const session::Record& record) {
      if (record.type == "provider_usage") gauges.add(tokens_in(record.payload), cost_in(record.payload));
    };
  };
  session::RecordReader(folder).read(adding_to(spent));
  session::read_live_records(folder, adding_to(live));
  spent.context = live.context;
  return spent;
}

std::vector<session::Summary> recent_sessions(const config::Folders& folders, const Path& workspace) {
  std::vector<session::Summary> sessions = session::Store(folders.data).list();
  std::erase_if(sessions, [&](const session::Summary& session) {
    return !session.is_in(workspace) || session.kind == "child" || !session.job.empty();
  });
  sessions.resize(std::min(sessions.size(), max_recent_sessions));
  return sessions;
}

Strings earlier_messages(const config::Folders& folders, const Path& workspace, os::Time until) {
  const std::vector<session::Summary> sessions = recent_sessions(folders, workspace);
  Strings messages;
  for (auto session = sessions.rbegin(); session != sessions.rend(); ++session) {
    for (Exchange& exchange : exchanges_of(folders, session->id)) {
      if (os::parse_rfc3339(exchange.sent_at) < until) messages.push_back(std::move(exchange.message));
    }
  }
  return messages;
}

}  // namespace zero::chat
