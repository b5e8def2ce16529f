#include "hooks/document.hpp"

#include <nlohmann/json.hpp>

#include <set>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "base/version.hpp"
#include "config/hook_scripts.hpp"
#include "hooks/tool_names.hpp"

namespace zero::hooks {
namespace {

constexpr size_t max_document_size = MiB;
constexpr size_t max_hooks = 1000;
constexpr Duration max_timeout = 24h;

/// The parser keeps the last of two members with one name, and the first may be a list of guards.
void refuse_repeated_keys(std::string_view text) {
  std::vector<std::set<std::string>> open_objects;
  const auto watch = [&](int /*depth*/, Json::parse_event_t event, const Json& parsed) {
    if (event == Json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Json::parse_event_t::object_end) open_objects.pop_back();
    if (event == Json::parse_event_t::key && !open_objects.back().insert(parsed.get<std::string>()).second)
      throw Error(concat("'", parsed.get<std::string>(), "' appears twice in one object"));
    return true;
  };
  std::ignore = Json::parse(text, watch, true, true);
}

/// Null if it is absent.
const Json& typed(const Json& object, std::string_view key, Json::value_t type) {
  const Json& value = json::member(object, key);
  if (value.is_null() || value.type() == type) return value;
  throw Error(concat(key, " must be of type ", Json(type).type_name(), ", not ", value.type_name()));
}

std::string text_at(const Json& object, std::string_view key) {
  typed(object, key, Json::value_t::string);
  return json::text(object, key);
}

bool is_enabled(const Json& object) {
  return typed(object, "enabled", Json::value_t::boolean) != false;
}

Duration timeout_of(const Json& entry) {
  const Json& value = json::member(entry, "timeout");
  if (value.is_null()) return default_timeout;
  const Duration timeout =
      parse_duration(value.is_string() ? value.get<std::string>() : json::dump(value)).value_or(0ms);
  if (timeout > 0ms && timeout <= max_timeout) return timeout;
  throw Error("timeout must be a number of seconds or a duration such as 2m, above 0 and at most 24h");
}

Strings arguments_of(const Json& entry, bool shared_format) {
  if (trim(text_at(entry, "command")).empty()) throw Error("it has no command");
  for (const Json& argument : typed(entry, "args", Json::value_t::array)) {
    if (!argument.is_string()) throw Error("args must be a list of strings");
  }
  Strings arguments = config::hook_arguments(entry, shared_format);
  if (contains(join(arguments, ""), std::string_view("\0", 1)))
    throw Error("a command cannot hold a NUL character");
  return arguments;
}

class DocumentReader {
 public:
  explicit DocumentReader(Scope scope) : scope_(scope) {}

  Document read(const Json& document) && {
    check_keys(document, "", "hooks enabled version description $schema");
    refuse_if_newer("it", json::count(document, "version"), document_version);
    if (!document.contains("hooks") && !result_.warnings.empty())
      throw Error("it has no key 'hooks', but an " + result_.warnings.front());
    result_.enabled = is_enabled(document);
    const Json& hooks = json::member(document, "hooks");
    hooks.is_object() ? read_events(hooks) : read_list(typed(document, "hooks", Json::value_t::array));
    return std::move(result_);
  }

 private:
  void read_list(const Json& entries) {
    for (size_t i = 0; i < entries.size(); ++i) {
      const Json& entry = entries[i];
      const std::string& id = json::text(entry, "id");
      at(id.empty() ? concat("hook ", i + 1) : concat("hook '", id, "'"), [&](const std::string& place) {
        check_keys(entry, place, "id event matcher if command args timeout name description enabled");
        add(entry, {.id = id, .event = parse_event(text_at(entry, "event")), .pointer = concat("/hooks/", i)},
            text_at(entry, "matcher"));
      });
    }
  }

  void read_events(const Json& groups_by_event) {
    for (const auto& item : groups_by_event.items()) {
      const std::string& event = item.key();
      const Json& groups = typed(groups_by_event, event, Json::value_t::array);
      if (is_foreign_event(event)) {
        result_.warnings.push_back(
            concat("the hooks of ", event, " never run, since zero has no such event"));
        continue;
      }
      unnamed_ = 0;
      for (size_t i = 0; i < groups.size(); ++i) {
        at(concat(event, ", group ", i + 1), [&](const std::string& place) {
          check_keys(groups[i], place, "matcher hooks description");
          read_group(groups[i], event, concat("/hooks/", event, "/", i), place);
        });
      }
    }
  }

  void read_group(const Json& group, const std::string& event, const std::string& pointer,
                  const std::string& place) {
    const Json& entries = typed(group, "hooks", Json::value_t::array);
    if (entries.is_null()) throw Error("it has no list of hooks");
    for (size_t i = 0; i < entries.size(); ++i) {
      const Json& entry = entries[i];
      check_keys(entry, place, "type id if command args timeout name description statusMessage enabled");
      if (const std::string type = text_at(entry, "type"); !type.empty() && type != "command")
        throw Error(concat("only hooks of type 'command' can run here, not '", type, "'"));
      add(entry,
          {.id = entry.contains("id") ? text_at(entry, "id") : concat(event, "-", ++unnamed_),
           .event = parse_event(event),
           .shared_format = true,
           .pointer = concat(pointer, "/hooks/", i)},
          text_at(group, "matcher"));
    }
  }

  void add(const Json& entry, Hook hook, const std::string& matcher) {
    static const Regex valid_id("^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$");
    if (!valid_id.found_in(hook.id))
      throw Error(
          "its id must be up to 128 letters, digits, '.', '_' and '-', and start with a letter or digit");
    if (std::ranges::find(result_.hooks, hook.id, &Hook::id) != result_.hooks.end())
      throw Error("another hook has the same id");
    if (result_.hooks.size() == max_hooks)
      throw Error(concat("a file can have at most ", max_hooks, " hooks"));
    // Claude Code passes over a matcher on an event that has no subject, so its files have such.
    const bool is_idle =
        hook.shared_format && spec_of(hook.event).subjects.empty() && !Matcher(matcher).matches_all();
    if (is_idle) result_.warnings.push_back(concat(hook.id, ": its matcher has no effect at this event"));
    hook.matcher = matcher_for(hook, is_idle ? "" : matcher);
    at("if", [&](const std::string& /*place*/) {
      hook.condition = Condition(text_at(entry, "if"));
      refuse_misspelt_tools(hook.condition.tool());
      if (!hook.condition.tool().empty() && spec_of(hook.event).subjects != tool_subjects)
        throw Error("only a hook on a tool's call can have one");
    });
    hook.arguments = arguments_of(entry, hook.shared_format);
    hook.timeout = timeout_of(entry);
    hook.name = text_at(entry, "name");
    hook.description = text_at(entry, entry.contains("description") ? "description" : "statusMessage");
    hook.enabled = is_enabled(entry) && result_.enabled;
    hook.scope = scope_;
    result_.hooks.push_back(std::move(hook));
  }

  static Matcher matcher_for(const Hook& hook, const std::string& text) {
    Matcher matcher;
    at("matcher", [&](const std::string& /*place*/) { matcher = Matcher(text); });
    const EventSpec& event = spec_of(hook.event);
    if (event.subjects == tool_subjects) refuse_misspelt_tools(text);
    if (event.subjects.empty() && !matcher.matches_all())
      throw Error(concat(event.name, " takes no matcher"));
    return matcher;
  }

  void check_keys(const Json& object, const std::string& place, std::string_view keys) {
    if (!object.is_object()) throw Error("expected a JSON object");
    const Strings known = split(keys, " ");
    for (const auto& [key, value] : object.items()) {
      if (std::ranges::find(known, key) != known.end()) continue;
      result_.warnings.push_back(
          concat(place, place.empty() ? "" : ": ", "unknown key '", key, "'", spelling_hint(key, known)));
    }
  }

  static void at(const std::string& place, const std::function<void(const std::string&)>& read) {
    try {
      read(place);
    } catch (const Error& error) {
      throw Error(concat(place, ": ", error.what()));
    }
  }

  Scope scope_;
  Document result_;
  size_t unnamed_ = 0;  ///< among the hooks of one event
};

}  // namespace

bool is_blank(std::string_view text) {
  return trim(utf8::without_bom(text)).empty();
}

Json parse_text(std::string_view text) {
  if (text.size() > max_document_size) throw Error("it is larger than the limit of 1 MiB");
  Json document = json::parse(text, json::Comments::allowed);
  refuse_repeated_keys(text);
  return document;
}

Document read_document(const Json& document, Scope scope) {
  return DocumentReader(scope).read(document);
}

Json entry_of(const Hook& hook) {
  Json entry{{"id", hook.id},
             {"event", spec_of(hook.event).name},
             {"command", hook.arguments.front()},
             {"args", Strings(hook.arguments.begin() + 1, hook.arguments.end())},
             {"enabled", hook.enabled}};
  if (!hook.matcher.text().empty()) entry["matcher"] = hook.matcher.text();
  if (!hook.name.empty()) entry["name"] = hook.name;
  if (!hook.description.empty()) entry["description"] = hook.description;
  if (hook.timeout % 1s != 0ms) {
    entry["timeout"] = std::chrono::duration<double>(hook.timeout).count();
  } else if (hook.timeout != default_timeout) {
    entry["timeout"] = hook.timeout / 1s;
  }
  return entry;
}

}  // namespace zero::hooks
