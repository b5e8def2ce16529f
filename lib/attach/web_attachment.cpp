#include "attach/attachment.hpp"
#include "tools/web.hpp"
#include "web/search.hpp"

namespace zero::attach {
namespace {

class WebAttachment : public Attachment {
 public:
  explicit WebAttachment(const RunContext& site) : site_(site) {}

  std::vector<Tool> tools() override {
    const os::Environment& environment = site_.setup.environment;
    Strings hosts = site_.setup.settings.get<Strings>("web.allowHosts").value_or(Strings());
    hosts.insert(hosts.end(), site_.plan.options.allowed_hosts.begin(),
                 site_.plan.options.allowed_hosts.end());
    std::vector<Tool> all{tools::web_fetch_tool(site_.context, {hosts}, environment)};
    if (web::has_search_endpoint(environment))
      all.push_back(tools::web_search_tool(site_.context, environment));
    return all;
  }

 private:
  RunContext site_;
};

}  // namespace

std::unique_ptr<Attachment> attach_web(const RunContext& site) {
  return std::make_unique<WebAttachment>(site);
}

}  // namespace zero::attach
