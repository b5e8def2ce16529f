#pragma once

#include "base/path.hpp"
#include "lsp/connection.hpp"

namespace zero::lsp {

/// Lines and columns count from 0, and columns in UTF-16 units, as the protocol has them.
struct Position {
  Path file;
  int64_t line = 0;
  int64_t column = 0;
};

/// An error, a symbol or a place where one is used.
struct Finding {
  Position position;
  std::string text;
};

using Findings = std::vector<Finding>;

enum class FileEvent { created = 1, changed, deleted };

/// One language server, and what it has been told of the workspace. Each method that waits does so until the
/// deadline at most, and may throw ServerLost.
class Client {
 public:
  Client(const Launch& launch, const Path& root, os::Deadline deadline);

  /// Has the server take `text` for the file's content.
  void set_content(const Path& file, const std::string& text);
  /// For a change on disk. A file that was given a content needs a new one, unless it is deleted.
  void note(const Path& file, FileEvent event);
  bool has_content_for(const Path& file) const { return documents_.contains(file); }

  /// Waits until the server has read the contents that it was given and has finished indexing. Returns false
  /// if it is still at that.
  bool await_index(os::Deadline deadline);
  /// The errors in all files that it reports on, once it has caught up with their contents.
  Findings errors(os::Deadline deadline);
  /// `method` is one such as "textDocument/definition".
  Findings locations(std::string_view method, const Position& position, os::Deadline deadline);
  Findings symbols(const std::string& query, os::Deadline deadline);

  bool finds_declarations() const { return finds_declarations_; }
  bool has_ended() const { return connection_.has_ended(); }
  /// Lets it tidy up. Without this it is simply ended.
  void shut_down();

 private:
  struct Document {
    std::string text;
    int64_t version = 0;
    bool is_read = false;
    bool is_diagnosed = false;
  };

  Json result_of(std::string_view method, const Json& params, os::Deadline deadline);
  void await_reading(os::Deadline deadline);
  void hear(const std::string& method, const Json& params);

  std::map<Path, Document> documents_;
  std::map<Path, Findings> errors_;
  std::set<std::string> work_under_way_;  ///< by their progress tokens
  size_t reports_ = 0;
  bool finds_declarations_ = false;
  Connection connection_;  ///< last, since it writes to the others until it has ended
};

}  // namespace zero::lsp
