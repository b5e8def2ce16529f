#pragma once

#include <deque>
#include <vector>
#include "session/summary.hpp"

namespace zero::session {

/// The latest line for each session in the index file, parsed only as far as it takes to order them.
class Index {
 public:
  struct Row {
    std::string_view id;
    std::string_view updated_at;
    std::string_view line;  ///< empty if the file has none
    bool is_running = false;
  };

  Index(const Path& file, Strings ids);
  Index(const Index&) = delete;
  Index& operator=(const Index&) = delete;

  std::vector<Row> rows;
  size_t lines_read = 0;

  void replace(Row& row, const Summary& summary);

 private:
  Strings ids_;
  std::string text_;
  std::deque<std::string> replacements_;
};

}  // namespace zero::session
