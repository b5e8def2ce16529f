#include "session/go_usage.hpp"

#include <nlohmann/json.hpp>
#include "config/models.hpp"
#include "os/file.hpp"

namespace zero::session {
namespace {

Tokens tokens_in(const Json& payload) {
  Tokens tokens{.cache_read = json::count(payload, "cachedInputTokens"),
                .cache_write = json::count(payload, "cacheWriteTokens"),
                .output = json::count(payload, "completionTokens"),
                .reasoning = json::count(payload, "reasoningTokens")};
  tokens.input = std::max<int64_t>(0, json::count(payload, "promptTokens") - tokens.prompt());
  return tokens;
}

}  // namespace

std::vector<usage::Entry> go_usage(const Store& store, const Summary& session,
                                   const config::Settings& settings, Strings& damage) {
  std::vector<usage::Entry> entries;
  if (!session.from_go) return entries;
  // The summary has the model of the latest run, which may be one of ours.
  const Json metadata = json::parse_or_null(
      os::read_small_file(store.folder_of(session.id) / "metadata.json", MiB).value_or(""));
  bool ours = false;
  RecordReader reader(store.folder_of(session.id));
  reader.read([&](const Record& record) {
    ours |= record.type == "run_start";
    const std::optional<os::Time> time = os::parse_rfc3339(record.created_at);
    if (ours || record.type != "provider_usage" || !time) return;
    const std::string& named = json::text(record.payload, "model");
    const config::ModelInfo model =
        config::find_model(settings, named.empty() ? json::text(metadata, "modelId") : named);
    entries.push_back({concat(session.id, ":", record.sequence),
                       os::rfc3339(*time),
                       {session.id, session.cwd, session.job, session.provider},
                       model.id});
    entries.back().set_tokens(tokens_in(record.payload), model.price);
  });
  damage.insert(damage.end(), reader.damage().begin(), reader.damage().end());
  return entries;
}

}  // namespace zero::session
