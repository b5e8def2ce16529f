#pragma once

#include "run/attachment.hpp"

namespace zero::run {

/// Brings web_fetch and, if it has an endpoint, web_search.
std::unique_ptr<Attachment> attach_web(const Site& site);

}  // namespace zero::run
