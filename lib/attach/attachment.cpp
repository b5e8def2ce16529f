#include "attach/attachment.hpp"

#include "attach/hooks_attachment.hpp"
#include "attach/mcp_attachment.hpp"
#include "attach/screening.hpp"

namespace zero::attach {
namespace {

using Attach = std::unique_ptr<Attachment> (*)(const RunContext&);

/// Screening is first, so that hooks get no unscreened text and what they add is not marked as untrusted.
/// Instructions follow hooks, which may replace a result.
const std::initializer_list<Attach> attachers{attach_screening,   attach_lsp,        attach_web,
                                              attach_mcp,         attach_plugins,    attach_skills,
                                              attach_specialists, attach_swarm_lead, attach_swarm_member,
                                              attach_memory,      attach_hooks,      attach_instructions};

}  // namespace

Attachments attach_all(const RunContext& run) {
  Attachments all;
  for (const Attach attach : attachers) {
    if (std::unique_ptr<Attachment> attachment = attach(run)) all.push_back(std::move(attachment));
  }
  return all;
}

}  // namespace zero::attach
