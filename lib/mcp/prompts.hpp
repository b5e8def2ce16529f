#pragma once

#include "base/json.hpp"

// The prompts that our server offers, as the results of "prompts/list" and "prompts/get".
namespace zero::mcp {

Json list_prompts();
Json get_prompt(const Json& params);

}  // namespace zero::mcp
