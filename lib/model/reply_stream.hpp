#pragma once

#include "model/wire.hpp"
#include "net/response.hpp"

namespace zero::model {

/// Reads a response into `draft` until the turn has finished. Anything short of that is an Error.
void read_reply(net::Response& response, Decoder& decoder, Draft& draft, Duration timeout);

}  // namespace zero::model
