#include "usage/pool.hpp"

#include <algorithm>

#include "base/flat_json.hpp"
#include "base/version.hpp"
#include "model/fault.hpp"
#include "os/append_log.hpp"
#include "os/file.hpp"

namespace zero::usage {
namespace {

constexpr int pool_version = 1;
constexpr const char* pool_variable = "ZERO_POOL";

struct SpendField {
  Pool::Spend Pool::State::*spend;
  std::string_view tokens_key;
  std::string_view cost_key;
};
constexpr SpendField spend_fields[]{{&Pool::State::spent, "tokens", "costNanos"},
                                    {&Pool::State::reserved, "reservedTokens", "reservedNanos"},
                                    {&Pool::State::set_aside, "setAsideTokens", "setAsideNanos"}};

Pool::State pool_state_from(std::string_view line, const Path& file) {
  Pool::State state;
  json::FlatReader reader(line);
  while (reader.next()) {
    const int64_t number = reader.number();
    if (reader.key() == "version") refuse_if_newer(file.native(), number, pool_version);
    if (reader.key() == "maxTokens") state.caps.tokens = number;
    if (reader.key() == "maxCostNanos") state.caps.cost = Money{number};
    for (const auto& [spend, tokens_key, cost_key] : spend_fields) {
      if (reader.key() == tokens_key) (state.*spend).tokens = number;
      if (reader.key() == cost_key) (state.*spend).cost = {number};
    }
    if (reader.key() == "promptPercent") state.prompt_percent = number;
    if (reader.key() == "heldUntil") state.held_until = os::parse_rfc3339(reader.text()).value_or(os::Time());
  }
  if (!line.empty() && !reader.is_whole())
    throw Error(Exit::setup,
                concat(file, " ends in a damaged line, so the spend is unknown; delete that line"));
  return state;
}

std::string line_for(const Pool::State& state) {
  json::FlatWriter writer;
  writer.number("version", pool_version);
  for (const auto& [spend, tokens_key, cost_key] : spend_fields) {
    if ((state.*spend).tokens > 0 || spend == &Pool::State::spent)
      writer.number(tokens_key, (state.*spend).tokens).number(cost_key, (state.*spend).cost.nanos);
  }
  if (state.caps.tokens) writer.number("maxTokens", *state.caps.tokens);
  if (state.caps.cost) writer.number("maxCostNanos", state.caps.cost->nanos);
  if (state.held_until != os::Time()) writer.text("heldUntil", os::rfc3339(state.held_until));
  if (state.prompt_percent > 0) writer.number("promptPercent", state.prompt_percent);
  return writer.finish();
}

}  // namespace

void Pool::Spend::add(const Spend& more) {
  tokens = std::max<int64_t>(0, tokens + more.tokens);
  cost = std::max(Money(), cost + more.cost);
}

Duration Pool::State::hold() const {
  const Duration left = std::max(0ms, std::chrono::ceil<Duration>(held_until - os::now()));
  if (left > model::longest_retry_after)
    throw Error(Exit::try_later, "the provider asks for no requests until " + os::rfc3339(held_until));
  return left;
}

std::optional<Pool> Pool::named_in(const os::Environment& environment) {
  const Path folder = environment.get(pool_variable);
  return folder.empty() ? std::nullopt : std::optional(Pool(folder));
}

void Pool::name_in(os::Environment& environment) const {
  environment.set(pool_variable, std::filesystem::absolute(folder_));
}

Pool::State Pool::change(const std::function<void(State&)>& edit) const {
  const os::Lock lock = os::Lock::take(folder_ / "pool.lock");
  const Path file = folder_ / "pool.jsonl";
  os::AppendLog log(file);
  const std::string before = log.last_line();
  State state = pool_state_from(before, file);
  if (state.reserved.tokens > 0 && !has_requests()) state.spent.add(-std::exchange(state.reserved, {}));
  edit(state);
  if (std::string after = line_for(state); after != before) {
    log.append(std::move(after));
    if (state.is_capped()) log.sync();
  }
  return state;
}

Pool::State Pool::look() const {
  return change([](State&) {});
}

void Pool::hold_back(Duration wait) const {
  const os::Time end = os::now() + std::min<Duration>(wait, 24h);
  change([&](State& state) { state.held_until = std::max(state.held_until, end); });
}

os::Lock Pool::mark_request() const {
  for (int seat = 0;; ++seat) {
    if (auto lock = os::Lock::try_take(folder_ / "requests" / concat(seat, ".lock"))) return std::move(*lock);
  }
}

bool Pool::has_requests() const {
  return std::ranges::any_of(os::list_folder(folder_ / "requests"), [&](const os::FolderEntry& seat) {
    return os::Lock::is_held(folder_ / "requests" / seat.name);
  });
}

}  // namespace zero::usage
