#include "attach/attachment.hpp"
#include "tools/web.hpp"
#include "web/search.hpp"

namespace zero::attach {
namespace {

class WebAttachment : public Attachment {
 public:
  explicit WebAttachment(const RunContext& run) : run_(run) {}

  std::vector<Tool> tools() override {
    const os::Environment& environment = run_.setup.environment;
    Strings hosts = run_.setup.settings.get<Strings>("web.allowHosts").value_or(Strings());
    hosts.insert(hosts.end(), run_.plan.options.allowed_hosts.begin(), run_.plan.options.allowed_hosts.end());
    std::vector<Tool> all{tools::web_fetch_tool(run_.context, {hosts}, environment)};
    if (web::has_search_endpoint(environment))
      all.push_back(tools::web_search_tool(run_.context, environment));
    for (Tool& tool : all) tool.only_reads = [](const Json&) { return true; };
    return all;
  }

 private:
  RunContext run_;
};

}  // namespace

std::unique_ptr<Attachment> attach_web(const RunContext& run) {
  return std::make_unique<WebAttachment>(run);
}

}  // namespace zero::attach
