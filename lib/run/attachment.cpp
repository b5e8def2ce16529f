#include "run/attachment.hpp"

#include "run/hooks_attachment.hpp"

namespace zero::run {
namespace {

/// Gives null if the run has no use for it, so that a run pays only for what is configured.
using Attach = std::unique_ptr<Attachment> (*)(const Site&);

const std::initializer_list<Attach> attachers{attach_hooks};

}  // namespace

Attachments attach_all(const Site& site) {
  Attachments all;
  for (const Attach attach : attachers) {
    if (std::unique_ptr<Attachment> attachment = attach(site)) all.push_back(std::move(attachment));
  }
  return all;
}

}  // namespace zero::run
