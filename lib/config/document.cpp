#include "config/document.hpp"

#include <nlohmann/json.hpp>

#include "base/duration.hpp"
#include "base/error.hpp"
#include "base/size.hpp"
#include "config/policy.hpp"
#include "config/provider.hpp"
#include "protocol/effort.hpp"
#include "protocol/level.hpp"

namespace zero::config {
namespace {

void expect(bool satisfied, std::string_view what) {
  if (!satisfied) throw Error(Exit::setup, concat("must be ", what));
}

bool holds_only_strings(const Json& container) {
  return std::all_of(container.begin(), container.end(), [](const Json& item) { return item.is_string(); });
}

bool is_http_url(const std::string& text) {
  try {
    const std::string scheme = net::Url::parse(text).scheme;
    return scheme == "http" || scheme == "https";
  } catch (const Error&) {
    return false;
  }
}

std::string checked_text(Type type, const Json& value) {
  expect(value.is_string(), "a string");
  std::string text(trim(value.get_ref<const std::string&>()));
  if (type == Type::url) expect(is_http_url(text), "a URL that starts with http:// or https://");
  if (type == Type::level) expect(parse_level(text).has_value(), any_level);
  if (type == Type::effort) expect(parse_effort(text).has_value(), any_effort);
  if (type == Type::size) expect(parse_size(text).has_value(), any_size);
  if (type == Type::tier) expect(is_one_of(text, "standard flex"), "standard or flex");
  if (type == Type::format) {
    expect(parse_wire_format(text).has_value(), "chat-completions, responses, messages or generate-content");
  }
  if (type == Type::kind) {
    expect(vendor_of_kind(text), "openai, anthropic, google, openai-compatible or anthropic-compatible");
  }
  return text;
}

std::string checked_duration(const Json& value) {
  std::string text = value.is_string() ? value.get<std::string>() : json::dump(value);
  expect(parse_duration(text) > 0ms, "a number of seconds above 0, or a duration such as \"90s\"");
  return text;
}

/// The keys of a nested object, such as "budget", are listed with a dot: "budget.daily".
bool is_group(const std::string& name) {
  return std::ranges::any_of(keys(), [&](const ConfigKey& key) { return key.name.starts_with(name + "."); });
}

class ConfigReader {
 public:
  ConfigReader(Layer layer, const std::string& source, const Warn& warn)
      : layer_(layer), source_(source), warn_(warn) {}

  std::vector<Setting> read(const Json& document) && {
    require(document.is_object(), "the top level must be an object");
    for (const auto& [name, value] : document.items()) {
      if (value.is_null() || name == "$schema") continue;
      if (name == "providers") {
        read_list(Section::providers, name, "name", value);
      } else if (name == "models") {
        read_list(Section::models, name, "id", value);
      } else if (name == "mcp") {
        read_mcp(value);
      } else if (name == "mcpServers" || name == "mcp_servers") {
        read_servers(name, value);
      } else if (name == "sandbox") {
        require(value.is_object(), "sandbox must be an object");
        read_object(Section::sandbox, "", value);
      } else if (is_group(name)) {
        require(value.is_object(), name + " must be an object");
        for (const auto& [inner, held] : value.items())
          read_key(Section::top, "", concat(name, ".", inner), held);
      } else {
        read_key(Section::top, "", name, value);
      }
    }
    return std::move(settings_);
  }

 private:
  void require(bool satisfied, std::string_view complaint) const {
    if (!satisfied) throw Error(Exit::setup, concat(source_, ": ", complaint));
  }

  void read_list(Section section, std::string_view list, std::string_view naming_key, const Json& entries) {
    require(entries.is_array(), concat(list, " must be a list"));
    for (const Json& entry : entries) {
      const std::string name(trim(json::text(entry, naming_key)));
      require(!name.empty(), concat("each of ", list, " must be an object that has \"", naming_key, "\""));
      read_object(section, name, entry);
    }
  }

  void read_mcp(const Json& mcp) {
    require(mcp.is_object(), "mcp must be an object");
    for (const auto& [name, value] : mcp.items()) {
      if (value.is_null()) continue;
      name == "servers" ? read_servers("mcp.servers", value)
                        : read_key(Section::top, "", "mcp." + name, value);
    }
  }

  void read_servers(const std::string& list, const Json& servers) {
    require(servers.is_object(), list + " must be an object, with each server under its name");
    for (const auto& [server, fields] : servers.items()) {
      require(fields.is_object(), concat(list, ".", server, " must be an object"));
      read_object(Section::mcp_servers, server, fields);
    }
  }

  void read_object(Section section, const std::string& entry, const Json& object) {
    for (const auto& [name, value] : object.items()) {
      if (name != "oauth") read_key(section, entry, name, value);
    }
    const Json& oauth = json::member(object, "oauth");
    require(oauth.is_null() || oauth.is_object(), concat(entry, ".oauth must be an object"));
    for (const auto& [name, value] : oauth.items()) read_key(section, entry, "oauth." + name, value);
  }

  void read_key(Section section, const std::string& entry, const std::string& name, const Json& value) {
    const ConfigKey* key = find_key(section, name);
    Setting setting{section, entry, key ? std::string(key->name) : name, false, layer_, source_};
    const bool is_policy = section == Section::top && lowercase(name).starts_with("policy");
    if (is_policy && layer_ != Layer::system)
      return warn_(
          concat(source_, ": ignoring ", setting.path(), ", since only ", system_file, " sets a policy"));
    // A misspelt ceiling would be no ceiling.
    require(key || layer_ != Layer::system, concat("there is no key ", setting.path(), hint(section, name)));
    if (!key)
      return warn_(concat(source_, ": ignoring the unknown key ", setting.path(), hint(section, name)));
    // The Go program writes "" for what is not set. An empty authScheme, though, means "no scheme".
    const bool is_blank = value.is_string() && value.get_ref<const std::string&>().empty();
    require(!is_policy || !is_blank, setting.path() + " is empty; leave it out to set no ceiling");
    if (value.is_null() || (is_blank && key->name != "authScheme")) return;
    try {
      setting.value = checked_value(*key, value);
    } catch (const Error& error) {
      require(false, concat(setting.path(), " ", error.what()));
    }
    require(setting.path() != "sandbox.enabled" || value == true,
            "sandbox.enabled cannot be false; only --skip-permissions-unsafe turns the sandbox off");
    settings_.push_back(std::move(setting));
  }

  static std::string hint(Section section, const std::string& name) {
    if (section == Section::sandbox && name == "network") return "; the level decides that (see autonomy)";
    Strings names =
        section == Section::top ? Strings{"providers", "models", "sandbox", "mcpServers"} : Strings();
    for (const ConfigKey& key : keys()) {
      if (key.section == section) names.emplace_back(key.name);
    }
    return spelling_hint(name, names);
  }

  Layer layer_;
  const std::string& source_;
  const Warn& warn_;
  std::vector<Setting> settings_;
};

}  // namespace

std::vector<Setting> read_document(const Json& document, Layer layer, const std::string& source,
                                   const Warn& warn) {
  return ConfigReader(layer, source, warn).read(document);
}

Value checked_value(const ConfigKey& key, const Json& value) {
  constexpr double most = 1e9;
  const double number = value.is_number() && value <= most ? value.get<double>() : -1;
  const auto whole = static_cast<int64_t>(std::max(number, -1.0));
  const bool is_whole = static_cast<double>(whole) == number;
  switch (key.type) {
    case Type::flag: expect(value.is_boolean(), "true or false"); return value.get<bool>();
    case Type::count: expect(is_whole && whole >= 0, "a whole number, 0 or more"); return whole;
    case Type::positive: expect(is_whole && whole > 0, "a whole number, 1 or more"); return whole;
    case Type::price: expect(number >= 0, "a number of dollars"); return number;
    case Type::duration: return checked_duration(value);
    case Type::age:
      expect(value.is_string() && parse_age(value.get<std::string>()) > 0ms, any_age);
      return value.get<std::string>();
    case Type::texts:
      expect(value.is_array() && holds_only_strings(value), "a list of strings");
      return value.get<Strings>();
    case Type::text_map:
      expect(value.is_object() && holds_only_strings(value), "an object of strings");
      return value.get<TextMap>();
    default: return checked_text(key.type, value);
  }
}

}  // namespace zero::config
