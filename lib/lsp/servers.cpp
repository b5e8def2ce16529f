#include "lsp/servers.hpp"

#include <algorithm>

#include "os/file.hpp"
#include "shell/simple_commands.hpp"

namespace zero::lsp {
namespace {

using NamePair = std::pair<std::string_view, std::string_view>;

/// Extensions, and a command that serves them.
constexpr NamePair usual_servers[]{
    {"c h cc cpp cxx hh hpp hxx", "clangd"},
    {"go", "gopls serve"},
    {"rs", "rust-analyzer"},
    {"py pyi", "pyright-langserver --stdio"},
    {"py pyi", "basedpyright-langserver --stdio"},
    {"py pyi", "pylsp"},
    {"ts tsx mts cts js jsx mjs cjs", "typescript-language-server --stdio"},
    {"sh bash", "bash-language-server start"},
    {"yaml yml", "yaml-language-server --stdio"},
    {"tf", "terraform-ls serve"},
    {"json", "vscode-json-language-server --stdio"},
    {"css scss less", "vscode-css-language-server --stdio"},
    {"html", "vscode-html-language-server --stdio"},
    {"java", "jdtls"},
    {"kt", "kotlin-language-server"},
    {"rb", "ruby-lsp"},
    {"php", "intelephense --stdio"},
    {"lua", "lua-language-server"},
    {"zig", "zls"},
};

/// For the languages that are not called by their extension.
constexpr NamePair languages[]{
    {"h cc cxx hh hpp hxx", "cpp"},
    {"rs", "rust"},
    {"py pyi", "python"},
    {"ts mts cts", "typescript"},
    {"tsx", "typescriptreact"},
    {"js mjs cjs", "javascript"},
    {"jsx", "javascriptreact"},
    {"sh bash", "shellscript"},
    {"yml", "yaml"},
    {"tf", "terraform"},
    {"kt", "kotlin"},
    {"rb", "ruby"},
};

std::string extension_of(const Path& file) {
  return file.has_extension() ? lowercase(file.extension().native().substr(1)) : "";
}

bool is_installed(std::string_view program, std::string_view search_path) {
  return std::ranges::any_of(split(search_path, ":"), [&](const Path& directory) {
    return directory.is_absolute() && os::is_executable(directory / program);
  });
}

}  // namespace

bool Server::serves(const Path& file) const {
  return std::ranges::count(extensions, extension_of(file)) > 0;
}

std::optional<Server> server_for(const Path& file, const config::Settings& settings,
                                 std::string_view search_path) {
  for (const auto& [extensions, line] :
       settings.get<config::TextMap>("lsp.servers").value_or(config::TextMap())) {
    const std::vector<Strings> commands = shell::simple_commands(line);
    const Server server{commands.empty() ? Strings() : commands.front(), split(extensions, " ,.")};
    if (server.serves(file)) return commands.empty() ? std::nullopt : std::optional(server);
  }
  for (const auto& [extensions, line] : usual_servers) {
    Server server{split(line, " "), split(extensions, " ")};
    if (server.serves(file) && is_installed(server.command.front(), search_path)) return server;
  }
  return std::nullopt;
}

std::string language_of(const Path& file) {
  std::string extension = extension_of(file);
  for (const auto& [extensions, language] : languages) {
    if (is_one_of(extension, extensions)) return std::string(language);
  }
  return extension;
}

}  // namespace zero::lsp
