#include "sandbox/environment.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/wildcard.hpp"
#include "mask/embedded.hpp"
#include "mask/names.hpp"

namespace zero::sandbox {
namespace {

/// These pass as they are.
constexpr std::string_view basic_names =
    "PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE NO_COLOR CI XDG_CONFIG_HOME "
    "GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL";
/// These pass unless their name or value is that of a credential.
constexpr std::string_view build_patterns =
    "*FLAGS *_OPTS *_OPTIONS *_ENV *_ENVIRONMENT *PATH *_HOME *_ROOT *_DIR *_DIRS *_PREFIX *_VERSION *_CACHE "
    "*_NUM_THREADS *_PROXY *_proxy *_CA_BUNDLE LC_* CC CXX CPP FC AR AS LD NM RANLIB STRIP LDLIBS LIBS ARCH "
    "CROSS_COMPILE DEBUG VERBOSE SOURCE_DATE_EPOCH FORCE_COLOR CLICOLOR SSL_CERT_FILE "
    "CMAKE_* CTEST_* NINJA_* MESON_* PKG_CONFIG* CCACHE_* VCPKG_* CONAN_* BAZEL_* CUDA_* CUDACXX GTEST_* "
    "GO[!O]* GOOS CGO_* CARGO_* RUST* NODE_* NVM_* npm_config_* NPM_CONFIG_* YARN_* PNPM_* COREPACK_* "
    "TS_NODE_* PYTHON* PYTEST_* PIP_* UV_* POETRY_* PYENV_* CONDA_* TOX_* DJANGO_SETTINGS_MODULE FLASK_APP "
    "FLASK_DEBUG RUBY* GEM_* BUNDLE_* RBENV_* PERL* DOTNET_* MIX_* ASDF_* MISE_* ANDROID_* NIX_* "
    "ANSIBLE_CONFIG";
/// These match a pattern above, and yet are zero's own, start a script, or lead to a service of the host.
constexpr std::string_view excepted_patterns =
    "ZERO_* AG2_* CLAUDE_* BASH_ENV GIT_* XDG_RUNTIME_DIR DOCKER_* BUNDLE_*__* PERL5DB GOAUTH";
/// These are dropped without a mention, since no command needs them.
constexpr std::string_view session_patterns =
    "_ PWD OLDPWD SHLVL PS[1-4] LS_COLORS LESS* HIST* MAIL MOTD_SHOWN HOSTNAME COLORTERM TERM_* TMUX* STY "
    "SSH_CLIENT SSH_CONNECTION SSH_TTY SUDO_* XDG_SESSION_* XDG_SEAT* XDG_VTNR INVOCATION_ID JOURNAL_STREAM "
    "SYSTEMD_* EDITOR VISUAL PAGER TMPDIR ZERO_*";

bool holds_credential(const std::string& name, const std::string& value, const mask::Masker& masker) {
  // In a proxy's address, what precedes an @ is a password, even with no scheme before it.
  const bool is_proxy_login = lowercase(name).ends_with("_proxy") && contains(value, "@");
  const auto sets_credential = [](const std::string& word) {
    return contains(word, "=") && mask::is_credential_name(cut(word, '=').first);
  };
  return is_proxy_login || mask::is_credential_name(name) || !mask::credentials_inside(value).empty() ||
         std::ranges::any_of(split(value, " "), sets_credential) || !masker.as_known().find(value).empty();
}

}  // namespace

CommandEnvironment command_environment(const os::Environment& environment, const Strings& patterns,
                                       const Strings& own_keys, const mask::Masker& masker) {
  for (const std::string& pattern : patterns) {
    if (contains(pattern, "="))
      throw Error(Exit::usage, "--env takes a variable's name; set its value outside");
  }
  CommandEnvironment result{
      os::Environment({{"PATH", os::usual_path},
                       {"GIT_EDITOR", "true"},
                       {"GIT_PAGER", "cat"},
                       {"GIT_TERMINAL_PROMPT", "0"},
                       {"PAGER", "cat"},
                       {"SHELL", "/bin/sh"}})};  // or bash would look it up at each start
  const Strings build = split(build_patterns, " ");
  const Strings excepted = split(excepted_patterns, " ");
  const Strings session = split(session_patterns, " ");
  for (const auto& [name, value] : environment.all()) {
    if (value.empty()) continue;
    const bool is_asked_for = std::ranges::count(patterns, name) > 0 ||
                              (matches_any(patterns, name) && std::ranges::count(own_keys, name) == 0);
    if (is_asked_for || is_one_of(name, basic_names) ||
        (matches_any(build, name) && !matches_any(excepted, name) &&
         !holds_credential(name, value, masker))) {
      result.passed.set(name, value);
    } else if (!matches_any(session, name)) {
      result.withheld.push_back(name);
    }
  }
  return result;
}

}  // namespace zero::sandbox
