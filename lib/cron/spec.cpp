#include "cron/spec.hpp"

#include <nlohmann/json.hpp>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/utf8.hpp"

namespace zero::cron {
namespace {

constexpr size_t max_label_size = 64;
constexpr int64_t max_retries = 10;
constexpr Duration max_jitter = std::chrono::days(30);

constexpr std::pair<std::string_view, std::string Spec::*> text_fields[]{
    {"name", &Spec::name},
    {"expr", &Spec::expr},
    {"prompt", &Spec::prompt},
    {"cwd", &Spec::directory},
    {"tz", &Spec::zone},
    {"path", &Spec::path},
    {"provider", &Spec::provider},
    {"model", &Spec::model},
    {"if", &Spec::condition},
    {"then", &Spec::then},
    {"onFailure", &Spec::on_failure},
    {"onApproval", &Spec::on_approval},
};

constexpr std::pair<std::string_view, bool Spec::*> switch_fields[]{
    {"ifChanged", &Spec::if_changed}, {"remember", &Spec::remembers}, {"quietRepeats", &Spec::quiet_repeats}};

constexpr std::pair<std::string_view, Duration Spec::*> duration_fields[]{
    {"timeout", &Spec::timeout}, {"retryDelay", &Spec::retry_delay}, {"jitter", &Spec::jitter}};

/// Null if `fields` has no such key.
template <typename Value, size_t count>
Value* field_of(Spec& spec, const std::pair<std::string_view, Value Spec::*> (&fields)[count],
                std::string_view key) {
  const auto* field = std::ranges::find(fields, key, [](const auto& row) { return row.first; });
  return field == std::end(fields) ? nullptr : &(spec.*field->second);
}

[[noreturn]] void reject_field(std::string_view key, std::string_view expected) {
  throw Error(Exit::usage, concat("'", key, "' must be ", expected));
}

const std::string& text_of(std::string_view key, const Json& value) {
  if (!value.is_string()) reject_field(key, "text");
  return value.get_ref<const std::string&>();
}

template <typename Value>
Value required(const std::optional<Value>& value, std::string_view key, std::string_view expected) {
  if (!value) reject_field(key, expected);
  return *value;
}

bool is_second_of(std::string_view key, const Json& value, std::string_view first, std::string_view second) {
  const std::string& text = text_of(key, value);
  if (text != first && text != second) reject_field(key, concat(first, " or ", second));
  return text == second;
}

/// JSON could not store anything else, nor a command line carry it.
void check_is_text(std::string_view key, const std::string& text) {
  if (!utf8::is_valid(text) || text.find('\0') != npos) reject_field(key, "UTF-8 text with no NUL bytes");
}

/// False if a Spec has no such field.
bool read_field(Spec& spec, std::string_view key, const Json& value) {
  if (std::string* text = field_of(spec, text_fields, key)) {
    *text = text_of(key, value);
  } else if (bool* is_on = field_of(spec, switch_fields, key)) {
    if (!value.is_boolean()) reject_field(key, "true or false");
    *is_on = value;
  } else if (Duration* duration = field_of(spec, duration_fields, key)) {
    *duration = required(parse_duration(text_of(key, value)), key, "a duration such as 90s or 15m");
  } else if (key == "status") {
    spec.paused = is_second_of(key, value, "active", "paused");
  } else if (key == "dayRule") {
    spec.day_rule = is_second_of(key, value, "vixie", "go") ? DayRule::go_program : DayRule::vixie;
  } else if (key == "auto") {
    spec.level = required(parse_level(text_of(key, value)), key, any_level);
  } else if (key == "retries") {
    spec.retries = required(parse_count(json::dump(value)), key, "a whole number");
  } else if (key == "budgetDaily") {
    const bool fits = value.is_number() && value >= 1e-9 && value < 1e9;
    if (!fits) reject_field(key, "a number of dollars above 0");
    spec.budget_daily = Money::from_dollars(value);
  } else if (key == "execFlags") {
    if (!value.is_array()) reject_field(key, "a list");
    for (const Json& flag : value) spec.exec_flags.push_back(text_of(key, flag));
  } else {
    return false;
  }
  return true;
}

[[noreturn]] void reject_unknown(const std::string& key) {
  Strings known{"status", "dayRule", "auto", "retries", "budgetDaily", "execFlags"};
  for (const auto& [name, member] : switch_fields) known.emplace_back(name);
  for (const auto& [name, member] : duration_fields) known.emplace_back(name);
  for (const auto& [name, member] : text_fields) known.emplace_back(name);
  throw Error(Exit::usage, concat("unknown field '", key, "'", spelling_hint(key, known)));
}

/// format_duration drops the hundredths of a second.
std::string exact_duration(Duration duration) {
  return duration % 1s == 0ms ? format_duration(duration) : concat(duration.count(), "ms");
}

}  // namespace

void Spec::check() const {
  if (expression().is_manual() && jitter > 0ms)
    throw Error(Exit::usage, "a @manual job has no slots for --jitter");
  if (jitter > max_jitter || (jitter > 0ms && jitter < 1s)) reject_field("jitter", "from 1s to 30d");
  if (if_changed && condition.empty())
    throw Error(Exit::usage, "--if-changed needs --if, whose output it compares");
  if (!name.empty() && !is_label(name))
    reject_field("name", "up to 64 letters, digits, '-' and '_', and start with a letter or digit");
  if (trim(prompt).empty()) throw Error(Exit::usage, "the prompt is empty");
  if (prompt.size() > max_prompt_size)
    reject_field("prompt", concat("at most ", max_prompt_size / KiB, " KiB"));
  if (timeout == 0ms) reject_field("timeout", "above 0, since a job that hangs would never fire again");
  if (retries > max_retries) reject_field("retries", concat("at most ", max_retries));
  for (const auto& [key, member] : text_fields) check_is_text(key, this->*member);
  for (const std::string& flag : exec_flags) check_is_text("execFlags", flag);
}

Json spec_json(const Spec& spec) {
  Json object{{"status", spec.paused ? "paused" : "active"},
              {"timeout", exact_duration(spec.timeout)},
              {"retries", spec.retries},
              {"retryDelay", exact_duration(spec.retry_delay)}};
  for (const auto& [key, member] : text_fields) {
    if (!(spec.*member).empty()) object[std::string(key)] = spec.*member;
  }
  for (const auto& [key, member] : switch_fields) {
    if (spec.*member) object[std::string(key)] = true;
  }
  if (spec.jitter > 0ms) object["jitter"] = exact_duration(spec.jitter);
  if (spec.day_rule == DayRule::go_program) object["dayRule"] = "go";
  if (spec.level) object["auto"] = name_of(*spec.level);
  if (spec.budget_daily) object["budgetDaily"] = spec.budget_daily->dollars();
  if (!spec.exec_flags.empty()) object["execFlags"] = spec.exec_flags;
  return object;
}

Spec read_spec(const Json& object, std::initializer_list<std::string_view> others) {
  if (!object.is_object()) throw Error(Exit::usage, "a job must be a JSON object");
  Spec spec;
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    if (!read_field(spec, key, value) && std::ranges::find(others, key) == others.end()) reject_unknown(key);
  }
  spec.check();
  return spec;
}

bool is_label(std::string_view text) {
  const auto fits = [](char c) { return ascii::is_alnum(c) || c == '-' || c == '_'; };
  return !text.empty() && text.size() <= max_label_size && ascii::is_alnum(text[0]) &&
         std::ranges::all_of(text, fits);
}

child::Flags flags_of(const Spec& spec) {
  child::Flags flags = spec.exec_flags;
  flags.set("provider", spec.provider).set("model", spec.model);
  return flags.set("auto", spec.level).set("budget-daily", spec.budget_daily);
}

}  // namespace zero::cron
