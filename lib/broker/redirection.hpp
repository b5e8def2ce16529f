#pragma once

#include <functional>

#include "broker/call.hpp"

namespace zero::broker {

/// Answers an execve so that it starts zero's stub instead, which gets the socket from `make_socket`. A
/// supervisor can't change a call's arguments, so it traces the caller for a moment. Returns false, with the
/// call still waiting, if the host forbids that.
bool redirect_to_stub(const Call& call, const std::function<os::Fd()>& make_socket);

}  // namespace zero::broker
