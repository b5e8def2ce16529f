#include "base/error.hpp"

#include <cerrno>
#include <cstring>

#include "base/text.hpp"

namespace zero {

SystemError::SystemError(std::string_view what) : SystemError(what, errno) {}

SystemError::SystemError(std::string_view what, int number)
    : Error(concat(what, ": ", std::strerror(number))), number_(number) {}

}  // namespace zero
