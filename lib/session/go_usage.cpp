#include "session/go_usage.hpp"

#include <nlohmann/json.hpp>
#include <set>
#include "config/models.hpp"
#include "os/file.hpp"
#include "protocol/event_json.hpp"

namespace zero::session {

std::vector<usage::LedgerEntry> go_usage(const Store& store, const std::string& id,
                                         const config::Settings& settings, Strings& damage) {
  std::vector<usage::LedgerEntry> entries;
  const std::optional<std::string> text = os::read_small_file(store.directory_of(id) / "metadata.json", MiB);
  if (!text) return entries;
  const Summary session = store.summarise(id);
  // The summary has the model of the latest run, which may be one of ours.
  const Json metadata = json::parse_or_null(*text);
  bool ours = false;
  RecordReader reader(store.directory_of(session.id));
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

void save_go_usage(const Store& store, const std::string& id, const config::Settings& settings,
                   const usage::Ledger& ledger) {
  Strings damage;
  std::vector<usage::LedgerEntry> entries = go_usage(store, id, settings, damage);
  if (entries.empty()) return;
  std::set<std::string> months;
  for (const usage::LedgerEntry& entry : entries) months.emplace(entry.month());
  const os::Lock lock = ledger.lock();
  std::set<std::string> saved;
  for (const std::string& month : months) {
    ledger.read(
        month, 0,
        [&](const usage::LedgerEntry& entry) {
          if (entry.payer.session == id) saved.insert(entry.request);
        },
        damage);
  }
  std::erase_if(entries, [&](const usage::LedgerEntry& entry) { return saved.contains(entry.request); });
  ledger.append(entries);
}

}  // namespace zero::session
