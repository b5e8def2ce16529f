#include "config/catalog.hpp"

#include <algorithm>
#include <climits>

#include "base/enum_names.hpp"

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
  {"together",     chat,      "https://api.together.xyz/v1",               "TOGETHER_API_KEY",              "zai-org/GLM-5.3-Flash"},
  {"fireworks",    chat,      "https://api.fireworks.ai/inference/v1",     "FIREWORKS_API_KEY",             "accounts/fireworks/routers/glm-flash-latest"},
  {"huggingface",  chat,      "https://router.huggingface.co/v1",          "HUGGINGFACE_API_KEY HF_TOKEN",  "openai/gpt-oss-120b"},
  {"dashscope",    chat,      "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY", "qwen-plus"},
  {"moonshot",     chat,      "https://api.moonshot.ai/v1",                "MOONSHOT_API_KEY",              "kimi-k3"},
  {"nvidia-nim",   chat,      "https://integrate.api.nvidia.com/v1",       "NVIDIA_API_KEY",                "moonshotai/kimi-k3"},
  {"zai",          chat,      "https://api.z.ai/api/paas/v4",              "ZAI_API_KEY",                   "glm-5.3"},
  {"minimax",      messages,  "https://api.minimax.io/anthropic",          "MINIMAX_API_KEY",               "MiniMax-M2.7"},
  {"ollama-cloud", chat,      "https://ollama.com/v1",                     "OLLAMA_API_KEY",                "gpt-oss:120b"},
  {"ollama",       chat,      "http://localhost:11434/v1",                 "", "", "", "", 4096},
  {"lmstudio",     chat,      "http://localhost:1234/v1",                  "", "", "", "", 4096},
  // A cloud's address and format depend on its settings and on the model; see config/cloud.
  {"bedrock",      messages,  "https://bedrock-runtime.us-east-1.amazonaws.com", "AWS_BEARER_TOKEN_BEDROCK", "global.anthropic.claude-sonnet-5-6", "", "", 0, Cloud::aws},
  {"vertex",       gemini,    "https://aiplatform.googleapis.com",         "",                              "gemini-3.8-flash", "", "", 0, Cloud::google},
  {"azure",        responses, "https://resource.openai.azure.com",         "AZURE_OPENAI_API_KEY AZURE_API_KEY ANTHROPIC_FOUNDRY_API_KEY", "", "", "", 0, Cloud::azure},
};
// clang-format on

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

Effort ModelInfo::nearest_effort(Effort effort) const {
  const auto distance = [&](Effort level) {
    // Someone who asks for a little reasoning doesn't mean none.
    return level == Effort::none && effort != level
               ? INT_MAX
               : std::abs(static_cast<int>(level) - static_cast<int>(effort));
  };
  return efforts.empty() ? effort : std::ranges::min(efforts, {}, distance);
}

}  // namespace zero::config
