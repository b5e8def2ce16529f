#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace zero::shell {

/// What is known of a shell's variables. PWD is its directory.
class Variables {
 public:
  /// Undoes, when it ends, what was set while it lived. It costs nothing for the variables left alone.
  class Scope {
   public:
    explicit Scope(Variables& variables) : variables_(variables), start_(variables.replaced_.size()) {}
    Scope(const Scope&) = delete;
    ~Scope();

   private:
    Variables& variables_;
    size_t start_;
  };

  /// mark::unknown for one that was never set.
  std::string get(const std::string& name) const;
  /// A value longer than any path is forgotten.
  void set(const std::string& name, std::string_view value);
  /// Carries out "NAME=value".
  void assign(std::string_view assignment);
  /// Sets $1 to $9, $@ and $*.
  void set_arguments(std::span<const std::string> arguments);

 private:
  std::map<std::string, std::string> values_;
  std::vector<std::pair<std::string, std::string>> replaced_;
};

}  // namespace zero::shell
