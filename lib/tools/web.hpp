#pragma once

#include "os/environment.hpp"
#include "protocol/tool.hpp"
#include "tools/context.hpp"
#include "web/fetch.hpp"

namespace zero::tools {

Tool web_fetch_tool(Context& context, web::AllowedHosts reach, const os::Environment& environment);
Tool web_search_tool(const Context& context, const os::Environment& environment);

}  // namespace zero::tools
