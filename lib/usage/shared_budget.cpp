#include "usage/shared_budget.hpp"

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
  SharedBudget::Spend SharedBudget::State::*spend;
  std::string_view tokens_key;
  std::string_view cost_key;
};
constexpr SpendField spend_fields[]{{&SharedBudget::State::spent, "tokens", "costNanos"},
                                    {&SharedBudget::State::reserved, "reservedTokens", "reservedNanos"},
                                    {&SharedBudget::State::set_aside, "setAsideTokens", "setAsideNanos"}};

SharedBudget::State pool_state_from(std::string_view line, const Path& file) {
  SharedBudget::State state;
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

std::string line_for(const SharedBudget::State& state) {
  json::FlatWriter writer;
  writer.number("version", pool_version);
  for (const auto& [spend, tokens_key, cost_key] : spend_fields) {
    if ((state.*spend).tokens > 0 || spend == &SharedBudget::State::spent)
      writer.number(tokens_key, (state.*spend).tokens).number(cost_key, (state.*spend).cost.nanos);
  }
  if (state.caps.tokens) writer.number("maxTokens", *state.caps.tokens);
  if (state.caps.cost) writer.number("maxCostNanos", state.caps.cost->nanos);
  if (state.held_until != os::Time()) writer.text("heldUntil", os::rfc3339(state.held_until));
  if (state.prompt_percent > 0) writer.number("promptPercent", state.prompt_percent);
  return writer.finish();
}

}  // namespace

void SharedBudget::Spend::add(const Spend& more) {
  tokens = std::max<int64_t>(0, tokens + more.tokens);
  cost = std::max(Money(), cost + more.cost);
}

Duration SharedBudget::State::hold() const {
  const Duration left = std::max(0ms, std::chrono::ceil<Duration>(held_until - os::now()));
  if (left > model::longest_retry_after)
    throw Error(Exit::try_later, "the provider asks for no requests until " + os::rfc3339(held_until));
  return left;
}

std::optional<SharedBudget> SharedBudget::named_in(const os::Environment& environment) {
  const Path directory = environment.get(pool_variable);
  return directory.empty() ? std::nullopt : std::optional(SharedBudget(directory));
}

void SharedBudget::name_in(os::Environment& environment) const {
  environment.set(pool_variable, std::filesystem::absolute(directory_));
}

SharedBudget::State SharedBudget::change(const std::function<void(State&)>& edit) const {
  const os::Lock lock = os::Lock::take(directory_ / "pool.lock");
  const Path file = directory_ / "pool.jsonl";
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

SharedBudget::State SharedBudget::look() const {
  return change([](State&) {});
}

void SharedBudget::hold_back(Duration wait) const {
  const os::Time end = os::now() + std::min<Duration>(wait, 24h);
  change([&](State& state) { state.held_until = std::max(state.held_until, end); });
}

os::Lock SharedBudget::mark_request() const {
  return os::Lock::share(directory_ / "requests.lock");
}

bool SharedBudget::has_requests() const {
  return os::Lock::is_held(directory_ / "requests.lock");
}

}  // namespace zero::usage
