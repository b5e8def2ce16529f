#pragma once

#include "attach/attachment.hpp"
#include "scan/sidecar.hpp"

namespace zero::attach {

/// Scores and marks text from outside, and refuses calls that would send the canary out.
std::unique_ptr<Attachment> attach_screening(const RunContext& run);

/// Null unless scan.command is set. Nothing is started yet.
std::unique_ptr<scan::Sidecar> configured_sidecar(const setup::Setup& setup);
/// For a Signals::sidecar_fault.
std::string sidecar_warning(std::string_view fault);

}  // namespace zero::attach
