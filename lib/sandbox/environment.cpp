#include "sandbox/environment.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace zero::sandbox {
namespace {

constexpr std::string_view allowed_names =
    "PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE NO_COLOR CI XDG_CONFIG_HOME "
    "LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_MONETARY LC_NUMERIC LC_TIME "
    "GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL "
    "CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH "
    "CMAKE_PREFIX_PATH GOPATH GOROOT GOMODCACHE GOFLAGS GOTOOLCHAIN CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN "
    "JAVA_HOME VIRTUAL_ENV CONDA_PREFIX PYTHONPATH PYENV_ROOT PYENV_VERSION NODE_PATH NODE_ENV NVM_DIR "
    "GEM_HOME GEM_PATH DOTNET_ROOT SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE "
    "NODE_EXTRA_CA_CERTS NO_PROXY no_proxy";
constexpr std::string_view proxy_names = "HTTP_PROXY HTTPS_PROXY ALL_PROXY http_proxy https_proxy all_proxy";
constexpr std::string_view cache_names = "GOCACHE CCACHE_DIR UV_CACHE_DIR npm_config_cache";

}  // namespace

os::Environment allowed_environment(const os::Environment& environment, const Strings& passed) {
  for (const std::string& name : passed) {
    if (contains(name, "=")) throw Error(Exit::usage, "--env takes a variable's name; set its value outside");
  }
  os::Environment allowed;
  allowed.set("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin");
  const auto pass = [&](const std::string& name) {
    if (const std::string value = environment.get(name); !value.empty()) allowed.set(name, value);
  };
  std::ranges::for_each(split(allowed_names, " "), pass);
  for (const std::string& name : split(proxy_names, " ")) {
    if (!contains(environment.get(name), "@")) pass(name);  // what precedes an @ is a password
  }
  std::ranges::for_each(passed, pass);
  return allowed;
}

void point_at_temp_folder(os::Environment& environment, const Path& temp) {
  environment.set("TMPDIR", temp);
  for (const std::string& name : split(cache_names, " ")) {
    if (environment.get(name).empty()) environment.set(name, temp / lowercase(name));
  }
}

}  // namespace zero::sandbox
