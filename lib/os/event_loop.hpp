#pragma once

#include <boost/asio/io_context.hpp>

#include <memory>
#include <optional>

#include "os/wait.hpp"

// Asio is slow to compile, so only .cpp files of `os` and `net` include this header.
namespace zero::os {

/// The one io_context. It runs while the main flow of the program is inside a wait.
boost::asio::io_context& io_context();

/// The handler of an asynchronous operation, whose copies share its result. The operation may thus outlive a
/// caller that has stopped waiting for it.
class Completion {
 public:
  void operator()(boost::system::error_code error) const { *result_ = error; }
  bool is_done() const { return result_->has_value(); }
  boost::system::error_code error() const { return result_->value_or(boost::system::error_code()); }
  /// Returns false at the deadline.
  bool await(Deadline deadline) const {
    return wait_until([this] { return is_done(); }, deadline);
  }

 private:
  using Result = std::optional<boost::system::error_code>;
  std::shared_ptr<Result> result_ = std::make_shared<Result>();
};

}  // namespace zero::os
