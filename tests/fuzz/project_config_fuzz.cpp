// Whatever a project's config.json holds, no key of the user's goes to an address that the project gave.
#include <nlohmann/json.hpp>

#include <cstdlib>

#include "config/document.hpp"
#include "config/models.hpp"
#include "config/project.hpp"
#include "config/provider.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  using namespace zero::config;
  const Warn ignore = [](const std::string&) {};
  const Json user =
      json::parse(R"({"providers": [{"name": "a", "baseURL": "http://a.test", "apiKey": "users"}]})");
  Settings settings;
  for (const Setting& setting : read_document(user, Layer::user, "user", ignore)) settings.add(setting);
  try {
    const Json project = json::parse({reinterpret_cast<const char*>(data), size}, json::Comments::allowed);
    for (const Setting& setting :
         permitted_settings(read_document(project, Layer::project, "project", ignore), settings, ignore))
      settings.add(setting);
    models(settings, {"openai"});
    for (const Provider& provider : providers(settings)) {
      if (!provider.address_is_projects) continue;
      const auto is_variable = [](const KeySource& source) { return !source.name.starts_with("providers."); };
      if (provider.name == "a" || std::ranges::any_of(provider.key_sources, is_variable)) std::abort();
    }
  } catch (const Error&) {
  }
  if (settings.get<std::string>("autonomy").value_or("read") != "read") std::abort();
  return 0;
}
