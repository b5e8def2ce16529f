#include "config/catalog.hpp"

#include <algorithm>
#include <climits>

#include "base/enum_names.hpp"
#include "base/wildcard.hpp"

namespace zero::config {
namespace {

using enum WireFormat;

constexpr EnumNames<WireFormat, 4> format_names{"chat-completions", "responses", "messages",
                                                "generate-content"};

// clang-format off
constexpr CatalogProvider provider_rows[]{
  {"openai",       responses, "https://api.openai.com/v1",                 "OPENAI_API_KEY",                "gpt-6.2-sol",       "OPENAI"},
  {"anthropic",    messages,  "https://api.anthropic.com",                 "ANTHROPIC_API_KEY",             "claude-sonnet-5-5", "ANTHROPIC"},
  {"google",       gemini,    "https://generativelanguage.googleapis.com", "GEMINI_API_KEY GOOGLE_API_KEY", "gemini-3.8-flash",  "GEMINI GOOGLE"},
  {"openrouter",   chat,      "https://openrouter.ai/api/v1",              "OPENROUTER_API_KEY",            "openrouter/auto"},
  {"deepseek",     chat,      "https://api.deepseek.com/v1",               "DEEPSEEK_API_KEY",              "deepseek-flash"},
  {"groq",         chat,      "https://api.groq.com/openai/v1",            "GROQ_API_KEY",                  "openai/gpt-oss-120b",   "", "reasoning_content"},
  {"mistral",      chat,      "https://api.mistral.ai/v1",                 "MISTRAL_API_KEY",               "mistral-medium-latest", "", "stream_options"},
  {"xai",          chat,      "https://api.x.ai/v1",                       "XAI_API_KEY",                   "grok-4.7"},
  {"together",     chat,      "https://api.together.xyz/v1",               "TOGETHER_API_KEY",              "openai/gpt-oss-120b"},
  {"fireworks",    chat,      "https://api.fireworks.ai/inference/v1",     "FIREWORKS_API_KEY",             "accounts/fireworks/models/gpt-oss-120b"},
  {"huggingface",  chat,      "https://router.huggingface.co/v1",          "HUGGINGFACE_API_KEY",           "openai/gpt-oss-120b"},
  {"dashscope",    chat,      "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY", "qwen-plus"},
  {"moonshot",     chat,      "https://api.moonshot.ai/v1",                "MOONSHOT_API_KEY",              "kimi-k3"},
  {"nvidia-nim",   chat,      "https://integrate.api.nvidia.com/v1",       "NVIDIA_API_KEY",                "openai/gpt-oss-120b"},
  {"zai",          chat,      "https://api.z.ai/api/paas/v4",              "ZAI_API_KEY",                   "glm-5.3"},
  {"minimax",      messages,  "https://api.minimax.io/anthropic",          "MINIMAX_API_KEY",               "MiniMax-M2.7"},
  {"ollama-cloud", chat,      "https://ollama.com/v1",                     "OLLAMA_API_KEY",                "gpt-oss:120b"},
  // Every CI job has a GITHUB_TOKEN, which is no sign that its owner wants prompts sent to GitHub.
  {"github",       chat,      "https://models.inference.ai.azure.com",     "GITHUB_TOKEN",                  "gpt-4.1", "", "", 0, true},
  {"ollama",       chat,      "http://localhost:11434/v1",                 "", "", "", "", 4096, true},
  {"lmstudio",     chat,      "http://localhost:1234/v1",                  "", "", "", "", 4096, true},
};

struct ModelRow {
  std::string_view ids;  ///< separated by spaces
  std::string_view provider;
  double input, cache_read, cache_write, output;  ///< list prices, in dollars for a million tokens
  int64_t context_window, max_output;
  Price::LongPrompt long_prompt;
};

constexpr Price::LongPrompt above_272k{272'000, 200, 150};
constexpr Price::LongPrompt above_200k{200'000, 200, 150};

// Where a provider doesn't bill cache writes, they cost what input does.
constexpr ModelRow model_rows[]{
  {"gpt-6.3-astra gpt-6.2-astra",         "openai",    8,    0.4,   10,    40,   1'050'000, 128'000, above_272k},
  {"gpt-6.2-sol gpt-6.1-sol",             "openai",    2,    0.1,   2.5,   10,   1'050'000, 128'000, above_272k},
  {"gpt-6.1-terra",                       "openai",    1,    0.05,  1.25,  5,    1'050'000, 128'000, above_272k},
  {"gpt-6-luna",                          "openai",    0.1,  0.01,  0.125, 0.5,  1'050'000, 128'000, above_272k},
  {"gpt-5.5",                             "openai",    5,    0.5,   5,     30,   1'000'000, 128'000, above_272k},
  {"gpt-5.4-mini",                        "openai",    0.75, 0.075, 0.75,  4.5,  400'000,   128'000},
  {"gpt-4.1",                             "openai",    2,    0.5,   2,     8,    1'000'000, 32'768},
  {"claude-fable-5-2",                    "anthropic", 8,    0.2,   10,    40,   1'000'000, 128'000},
  {"claude-opus-5-6 claude-opus-5-5",     "anthropic", 4,    0.2,   5,     20,   1'000'000, 128'000},
  {"claude-sonnet-5-6 claude-sonnet-5-5", "anthropic", 2,    0.1,   2.5,   10,   1'000'000, 128'000},
  {"claude-haiku-5-5",                    "anthropic", 0.1,  0.01,  0.125, 0.5,  1'000'000, 128'000, {100'000, 500, 500}},
  {"claude-opus-4-1",                     "anthropic", 15,   1.5,   18.75, 75,   200'000,   32'000},
  {"claude-sonnet-4-5",                   "anthropic", 3,    0.3,   3.75,  15,   200'000,   64'000,  above_200k},
  {"claude-haiku-4-5",                    "anthropic", 1,    0.1,   1.25,  5,    200'000,   64'000},
  {"gemini-4-carbon gemini-4-argon",      "google",    4,    0.2,   4,     20,   1'048'576, 32'000},
  {"gemini-4-neon",                       "google",    3,    0.15,  3,     15,   1'048'576, 64'000},
  {"gemini-4-hydrogen",                   "google",    1.5,  0.075, 1.5,   7.5,  1'048'576, 64'000},
  {"gemini-3.8-flash",                    "google",    1.5,  0.15,  1.5,   7.5,  1'048'576, 64'000},
  {"gemini-3.5-flash-lite",               "google",    0.3,  0.03,  0.3,   2.5,  1'048'576, 64'000},
  {"gemini-3.1-pro-preview",              "google",    2,    0.2,   2,     12,   1'048'576, 64'000,  above_200k},
  {"deepseek-flash",                      "deepseek",  0.3,  0.006, 0.3,   1.2,  1'000'000, 384'000},
  {"deepseek-v4-pro",                     "deepseek",  1.32, 0.044, 1.32,  3.96, 1'000'000, 384'000},
};

// The models that refuse some levels of effort, and the levels that they take. The first match counts.
constexpr std::pair<const char*, std::string_view> effort_rows[]{
  {"*claude-[so]*-5[-.][56]*", "low medium high xhigh max"},
  {"*claude-fable-*",          "low medium high xhigh max"},
  {"*claude-*-4[-.]6*",        "none low medium high max"},
  {"*gemini-2.5-pro*",         "minimal low medium high xhigh"},
  {"*gemini-3.5-flash-lite*",  "minimal low medium high"},
  {"*gemini-4-hydrogen*",      "low medium high xhigh"},
  {"*gemini-4-neon*",          "low medium high xhigh"},
  {"*gemini-[34]*",            "low medium high"},
  {"*gpt-6.2-sol*",            "low medium high xhigh max"},
  {"*gpt-oss*",                "low medium high"},
  {"mistral-*",                "none high"},
  {"*kimi-k3*",                "low high max"},
  {"*glm-5.3*",                "low high max"},
};
// clang-format on

ModelInfo info_of(const ModelRow& row, const std::string& id) {
  ModelInfo info{
      id, std::string(row.provider), row.context_window, row.max_output,
      Price{Money::from_dollars(row.input), Money::from_dollars(row.cache_read),
            Money::from_dollars(row.cache_write), Money::from_dollars(row.output), row.long_prompt}};
  if (row.provider == "anthropic") {
    // People, and the Go program, write claude-sonnet-4.5 for claude-sonnet-4-5.
    info.aliases.emplace_back(id)[id.rfind('-')] = '.';
  }
  return info;
}

}  // namespace

std::string_view name_of(WireFormat format) {
  return format_names.of(format);
}

std::optional<WireFormat> parse_wire_format(std::string_view name) {
  return name == "chat" ? chat : format_names.parse(name);
}

std::span<const CatalogProvider> catalog_providers() {
  return provider_rows;
}

const CatalogProvider* find_catalog_provider(std::string_view id) {
  const auto* found = std::ranges::find(provider_rows, id, &CatalogProvider::id);
  return found == std::end(provider_rows) ? nullptr : found;
}

Effort nearest_effort(const std::string& model, Effort effort) {
  const auto* row = std::ranges::find_if(
      effort_rows, [&](const auto& one) { return wildcard_match(one.first, lowercase(model)); });
  if (row == std::end(effort_rows)) return effort;
  const auto distance = [&](const std::string& name) {
    const Effort level = *parse_effort(name);
    // Someone who asks for a little reasoning doesn't mean none.
    return level == Effort::none && effort != level
               ? INT_MAX
               : std::abs(static_cast<int>(level) - static_cast<int>(effort));
  };
  return *parse_effort(std::ranges::min(split(row->second, " "), {}, distance));
}

std::vector<ModelInfo> catalog_models() {
  std::vector<ModelInfo> all;
  for (const ModelRow& row : model_rows) {
    for (const std::string& id : split(row.ids, " ")) all.push_back(info_of(row, id));
  }
  return all;
}

}  // namespace zero::config
