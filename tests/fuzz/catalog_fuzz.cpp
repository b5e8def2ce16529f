// Tables of models, the names of models, and AWS's profiles.
#include <nlohmann/json.hpp>

#include <cstdint>
#include <cstdlib>

#include "config/model_names.hpp"
#include "config/model_table.hpp"
#include "config/models.hpp"
#include "credential/aws_profiles.hpp"

using namespace zero;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  if (const auto row = config::parse_model_row(text);
      row && row->price && row->price->of({.input = 1'000'000}).nanos < 0)
    std::abort();
  if (config::plain_name(text).size() > text.size()) std::abort();
  for (const char* provider : {"openrouter", "bedrock"})
    config::find_model({}, "claude-" + text, {.name = provider, .based_on = provider});
  credential::AwsProfiles profiles;
  credential::parse_aws_profiles(text, profiles);
  Json model = json::parse_or_null(text);
  if (!model.is_object()) return 0;
  model.update({{"tool_call", true}, {"status", ""}, {"modalities", nullptr}});
  const Strings lines = split(config::model_table_from({{"openai", {{"models", {{"m", model}}}}}}), "\n");
  if (!config::parse_model_row(lines.back())) std::abort();
  return 0;
}
