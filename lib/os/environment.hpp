#pragma once

#include <map>
#include <string>
#include <string_view>

namespace zero::os {

constexpr const char* usual_path = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

/// Environment variables as a value. Only main() reads the real ones; all else is handed this.
class Environment {
 public:
  using Variables = std::map<std::string, std::string, std::less<>>;

  Environment() = default;
  explicit Environment(Variables variables) : variables_(std::move(variables)) {}
  static Environment of_this_process();

  /// Empty when unset: `NAME=` and no NAME at all mean the same.
  std::string get(std::string_view name) const;
  void set(const std::string& name, const std::string& value) { variables_[name] = value; }
  void unset(const std::string& name) { variables_.erase(name); }
  const Variables& all() const { return variables_; }

 private:
  Variables variables_;
};

}  // namespace zero::os
