#pragma once

#include <map>
#include <set>

#include "base/path.hpp"
#include "mask/masker.hpp"
#include "os/process.hpp"

namespace zero::sandbox {

/// The secrets on the command lines of the host's processes. Masking a command's output is not enough for
/// them, since `ps | cut` or `ps | rev` would change them first. So /proc gives commands a masked copy.
class HostArguments {
 public:
  enum class Moment { before_command, during_command };

  /// `masker` is the run's.
  explicit HostArguments(mask::Masker& masker) : masker_(masker) {}

  /// Has the run mask them from now on, wherever they appear.
  void learn();
  /// The same for those in lines that a program such as ps has printed.
  void learn_listed(std::string_view lines);
  /// What a cmdline file with this content reads as.
  std::string shown(const std::string& line);
  /// Looks at the processes anew. Those that a running command starts are left alone, since they may read
  /// their own arguments.
  void survey(Moment moment);
  /// Whether the last survey found a secret.
  bool has_secrets() const { return !masked_.empty(); }
  /// The cmdline files in which it found one, and what they read as. Each thread has two such files.
  std::map<Path, std::string> stand_ins() const;

 private:
  mask::Masker& masker_;
  /// What shown() learns stays out of the run's masker, or a test server's made-up password would be masked
  /// in the source that it comes from.
  mask::Masker own_masker_;
  std::set<std::string> without_arguments_;
  std::set<std::string> kernel_threads_;
  std::set<std::string> harmless_;
  std::map<std::string, std::string> masked_;  ///< by process
};

/// Passes on a list of processes in whole lines, each once its secrets are known. That is for a list which
/// was made from the real /proc or the journal, and so may have a process that no survey has seen.
class ListedArguments {
 public:
  ListedArguments(HostArguments& arguments, os::OutputHandler on_lines)
      : arguments_(arguments), on_lines_(std::move(on_lines)) {}

  void pass(std::string_view bytes);
  void finish() { release(held_.size()); }

 private:
  void release(size_t size);

  HostArguments& arguments_;
  os::OutputHandler on_lines_;
  std::string held_;
};

}  // namespace zero::sandbox
