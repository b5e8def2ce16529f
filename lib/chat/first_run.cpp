#include "chat/first_run.hpp"

#include <nlohmann/json.hpp>

#include "chat/asking.hpp"
#include "chat/ink.hpp"
#include "chat/run_zero.hpp"
#include "config/user_file.hpp"
#include "net/http_client.hpp"

namespace zero::chat {
namespace {

constexpr Duration local_timeout = 2s;

struct ProviderChoice {
  std::string_view name;
  std::string_view label;
  std::string_view address;  ///< of a local server
};

constexpr ProviderChoice local_servers[]{{"ollama", "Ollama", "http://127.0.0.1:11434/v1"},
                                         {"lmstudio", "LM Studio", "http://127.0.0.1:1234/v1"},
                                         {"llama-cpp", "llama.cpp", "http://127.0.0.1:8080/v1"}};
constexpr ProviderChoice vendors[]{{"openai", "OpenAI"},
                                   {"anthropic", "Anthropic"},
                                   {"google", "Google Gemini"},
                                   {"openrouter", "OpenRouter"}};

/// Empty if no model server answers at that address.
Strings models_at(std::string_view address) {
  const os::Environment no_proxy;
  net::HttpClient client(no_proxy, {local_timeout, local_timeout});
  Strings models;
  try {
    net::Response& response = client.send_once({"GET", net::Url::parse(concat(address, "/models"))}, {},
                                               os::Deadline::after(local_timeout));
    const Json listing = json::parse_or_null(response.read_up_to(MiB, local_timeout));
    for (const Json& model : json::items(listing, "data")) models.push_back(json::text(model, "id"));
  } catch (const Error&) {
    return {};
  }
  std::erase(models, "");
  return models;
}

class FirstRun {
 public:
  FirstRun(InlineTerminal& terminal, const os::Environment& environment)
      : terminal_(terminal), environment_(environment) {}

  bool ask() {
    Strings choices;
    std::vector<std::function<bool()>> ways;
    for (const ProviderChoice& server : local_servers) {
      const Strings models = models_at(server.address);
      if (models.empty()) continue;
      choices.push_back(concat(server.label, " on this machine (",
                               models.size() == 1 ? models[0] : count_of(models.size(), "model"), ")"));
      ways.emplace_back([this, &server, models] { return use_local(server, models); });
    }
    if (choices.empty())
      terminal_.say("No Ollama, LM Studio or llama.cpp with a model answers on this machine.", ink::dim);
    for (const ProviderChoice& vendor : vendors) {
      choices.emplace_back(vendor.label);
      ways.emplace_back([this, &vendor] { return use_vendor(vendor); });
    }
    choices.emplace_back("Another server with OpenAI's API");
    ways.emplace_back([this] { return use_other(); });
    const std::optional<size_t> choice =
        ask_choice(terminal_, "No provider is set up yet. Which one?", choices);
    return choice && ways[*choice]();
  }

 private:
  bool use_local(const ProviderChoice& server, const Strings& models) {
    const std::optional<size_t> choice =
        models.size() == 1 ? 0 : ask_choice(terminal_, "Which model?", models);
    if (choice)
      save_provider({{"name", server.name}, {"baseURL", server.address}, {"model", models[*choice]}});
    return choice.has_value();
  }

  bool use_vendor(const ProviderChoice& vendor) {
    const std::optional<std::string> key = ask_line(terminal_, "Key (not shown):", Echo::hidden);
    if (key) save_key(vendor.name, *key);
    return key.has_value();
  }

  bool use_other() {
    terminal_.say("Give its address, such as http://host:8000/v1", ink::dim);
    const std::optional<std::string> address = ask_line(terminal_, "Address:");
    if (address) net::Url::parse(*address);
    const std::optional<std::string> model = address ? ask_line(terminal_, "Model:") : std::nullopt;
    const std::optional<std::string> key =
        model ? ask_line(terminal_, "Key, if any (not shown):", Echo::hidden, true) : std::nullopt;
    if (!key) return false;
    Json entry{{"name", "custom"}, {"baseURL", *address}, {"model", *model}};
    if (!key->empty()) entry["apiKeyEnv"] = "CUSTOM_API_KEY";
    save_provider(entry);
    if (!key->empty()) save_key("custom", *key);
    return true;
  }

  void save_key(std::string_view provider, const std::string& key) {
    const Printed printed = run_zero({"credential", "set", std::string(provider)}, environment_, {}, key);
    if (printed.exit != Exit::done) throw Error(printed.exit, printed.errors);
    terminal_.say(printed.out, ink::dim);
  }

  void save_provider(const Json& entry) {
    config::UserFile file(environment_);
    Json providers = Json::array({entry});
    for (const Json& other : file.get({"providers"})) {
      if (json::text(other, "name") != json::text(entry, "name")) providers.push_back(other);
    }
    file.set({"providers"}, providers);
    file.save();
    terminal_.say(concat("Saved in ", file.path()), ink::dim);
  }

  InlineTerminal& terminal_;
  const os::Environment& environment_;
};

}  // namespace

bool set_up_provider(InlineTerminal& terminal, const os::Environment& environment) {
  while (true) {
    try {
      return FirstRun(terminal, environment).ask();
    } catch (const SystemError&) {
      throw;
    } catch (const Error& error) {
      terminal.say(error.what(), ink::red, paint("! ", ink::red));
    }
  }
}

}  // namespace zero::chat
