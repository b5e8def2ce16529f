#include "sandbox/blocks.hpp"

#include <netinet/in.h>
#include <unistd.h>

#include <algorithm>

#include "base/ascii.hpp"
#include "broker/socket_table.hpp"
#include "os/file.hpp"
#include "os/temp_places.hpp"
#include "sandbox/caveats.hpp"
#include "shell/spelling.hpp"
#include "workspace/git_layout.hpp"

namespace zero::sandbox {
namespace {

using broker::Denial;

constexpr size_t most_blocks = 5;
constexpr size_t most_lines_judged = 200;
constexpr size_t longest_error_line = 2 * KiB;
constexpr const char* no_sandbox = "--skip-permissions-unsafe";
/// The C library tries these by itself, and does as well without.
constexpr std::array optional_services{"/run/nscd", "/run/systemd/userdb", "/run/systemd/journal", "/dev/log",
                                       "/var/lib/sss"};

void add_block(std::vector<Block>& blocks, std::optional<Block> block) {
  const auto has_same_remedy = [&](const Block& other) {
    return other.flag == block->flag && (block->flag != no_sandbox || other == *block);
  };
  if (block && blocks.size() < most_blocks && std::ranges::none_of(blocks, has_same_remedy))
    blocks.push_back(std::move(*block));
}

bool mentions(std::string_view lowercase_text, std::initializer_list<std::string_view> signs) {
  return std::ranges::any_of(signs, [&](std::string_view sign) { return contains(lowercase_text, sign); });
}

std::optional<Block> block_for(const Denial& denial, broker::SharedRecord& record,
                               const BlockContext& context) {
  const auto has_foreign = [&](const broker::SocketTable::Inodes& inodes) {
    return std::ranges::any_of(inodes, [&](uint32_t inode) {
      return !record.is_own(broker::SharedRecord::Resource::socket, inode);
    });
  };
  const std::string& subject = denial.subject;
  Block lookup{"the lookup of a host's name", "--auto medium"};
  switch (denial.kind) {
    case Denial::Kind::network:
    case Denial::Kind::metadata: {
      const auto [host, port] = cut(subject, ' ');
      const std::string address =
          contains(host, ":") ? concat("[", host, "]:", port) : concat(host, ":", port);
      if (port == "53") return lookup;
      return Block{concat("a connection to ",
                          denial.kind == Denial::Kind::metadata ? "the metadata service at " : "", address),
                   "--allow-net " + shell::quoted(address)};
    }
    case Denial::Kind::denied_run:
      return Block{shell::quoted(subject), "a run without that rule of --deny-run", "",
                   Obstacle::Cause::user_rule};
    case Denial::Kind::host_command:
      return Block{concat("`", subject, "`, which may change the host or show its secrets"),
                   "--allow-run " + shell::quoted(subject)};
    case Denial::Kind::sudo:
      if (!context.failed) return std::nullopt;
      return Block{concat("`", subject, "`"), "--allow-run " + shell::quoted(subject),
                   "a command that only reads may work as your own user"};
    case Denial::Kind::untraceable:
      return Block{concat("sending ", subject, " outside"),
                   "a host that lets a process trace its own children"};
    case Denial::Kind::memory:
      return Block{concat("the use of over ", subject, " of memory"), "a higher --max-memory"};
    case Denial::Kind::processes:
      return Block{concat("the use of over ", subject, " processes and threads"), "a higher --max-processes"};
    case Denial::Kind::temp_space:
      return Block{concat("the use of over ", subject, " for temp files"), "a higher --max-temp"};
    case Denial::Kind::udp_socket:
      return context.failed ? std::optional(Block{"a UDP socket, as a name's lookup needs", "--auto medium"})
                            : std::nullopt;
    case Denial::Kind::loopback_udp:
      if (subject == "53") return lookup;
      [[fallthrough]];
    case Denial::Kind::loopback_tcp: {
      const int protocol = denial.kind == Denial::Kind::loopback_tcp ? IPPROTO_TCP : IPPROTO_UDP;
      if (!has_foreign(broker::SocketTable().bound_to_port(
              protocol, static_cast<uint16_t>(parse_count(subject).value_or(0)))))
        return std::nullopt;
      return Block{concat("a connection to the host's own server on port ", subject, ", which is up"),
                   protocol == IPPROTO_TCP ? "--allow-net localhost:" + subject : "--auto medium"};
    }
    case Denial::Kind::host_socket: {
      const os::Fd file = subject.starts_with('@') ? os::Fd() : os::open_without_links(subject);
      const bool is_optional =
          std::ranges::any_of(optional_services, [&](const char* path) { return is_within(subject, path); });
      const bool is_live =
          subject.starts_with('@') || (file && has_foreign(broker::SocketTable().bound_to_file(file)));
      return is_live && !is_optional
                 ? std::optional(Block{
                       "a connection to the host's socket " + subject,
                       subject.starts_with('@') ? "--auto high" : "--allow-socket " + shell::quoted(subject)})
                 : std::nullopt;
    }
    case Denial::Kind::shared_memory:
      return Block{concat("a write to ", subject, ", which is the host's"), "--add-dir /dev/shm"};
    case Denial::Kind::git_setting:
      return Block{concat("a change of git's ", subject, ", which is not known to be harmless"), no_sandbox,
                   "git -c sets it for one command"};
  }
  return std::nullopt;
}

/// What may be the path that an error message is about, the likeliest first. `at` is where its reason starts.
Strings paths_in(std::string_view line, size_t at) {
  Strings paths;
  const std::string plain = replace_all(replace_all(line, "\u2018", "'"), "\u2019", "'");
  for (size_t open = 0; (open = plain.find_first_of("'\"`", open)) != npos;) {
    const size_t close = plain.find(plain[open] == '`' ? '\'' : plain[open], open + 1);
    const bool is_apostrophe = open > 0 && std::isalpha(static_cast<unsigned char>(plain[open - 1])) != 0;
    if (close == npos || is_apostrophe) {
      ++open;
      continue;
    }
    paths.insert(paths.begin(), plain.substr(open + 1, close - open - 1));
    open = close + 1;
  }
  std::string_view before = line.substr(0, at);
  before = before.substr(0, before.find_last_not_of(" :(") + 1);
  const std::string_view clause = before.substr(contains(before, ": ") ? before.rfind(": ") + 2 : 0);
  if (paths.empty() && clause.starts_with('/')) paths.emplace_back(clause);
  // A first word before a colon is the program's name, and not a path. Nor is Python's [Errno 13], or a call.
  const std::string_view last_word = clause.substr(clause.rfind(' ') + 1);
  if (paths.empty() && (contains(clause, "/") || clause.size() < before.size()) &&
      !contains(clause, "[Errno ") && !is_one_of(last_word, "bind connect failed socket"))
    paths.emplace_back(last_word);
  for (std::string& word : split(line.substr(at), " :,()")) {
    if (word.starts_with('/')) paths.push_back(std::move(word));
  }
  return paths;
}

class OutputJudge {
 public:
  explicit OutputJudge(const BlockContext& context)
      : context_(context), hidden_(context.workspace.secrets().hidden()) {}

  std::optional<Block> judge(std::string_view line) const {
    const std::string text = lowercase(line);
    if (context_.failed && mentions(text, {"no usable sandbox", "failed to move to new namespace",
                                           "suid sandbox helper", "unshare failed"}))
      return Block{"new namespaces", no_sandbox, "a browser needs --no-sandbox here"};
    if (mentions(text, {"gpg failed to sign", "gpg: signing failed"})) return signing_block();
    if (geteuid() == 0 && mentions(text, {"cannot change ownership", "failed to preserve ownership"}))
      return Block{"giving a file to another user", no_sandbox,
                   "tar --no-same-owner and cp --no-preserve=ownership work"};
    if (geteuid() == 0 && context_.failed &&
        mentions(text, {"must be root", "need to be root", "must be run as root", "requires root"}))
      return Block{"a use of root's capabilities", "--allow-run with that command"};
    for (const std::string_view reason : {"read-only file system", "permission denied",
                                          "operation not permitted", "resource busy", "cross-device link"}) {
      const size_t at = text.find(reason);
      if (at == npos) continue;
      // With namespaces only a read-only mount or a cover refuses, and neither says this of an ordinary path.
      const bool may_be_write =
          !context_.only_reads &&
          (context_.has_namespaces ? reason.starts_with("read-only")
                                   : (reason.starts_with("perm") || reason.starts_with("oper")) &&
                                         !contains(text, "connection to"));
      for (const std::string& path : paths_in(line, at)) {
        // This is the supervisor's word for a change to a file that exists, and the kernel's for much else.
        const bool is_about_no_file =
            reason.starts_with("oper") && access((context_.directory / path).c_str(), F_OK) != 0;
        if (std::optional<Block> block = judge_path(path, may_be_write && !is_about_no_file)) return block;
      }
      return std::nullopt;
    }
    return context_.only_reads ? std::nullopt : stand_in_named_in(line);
  }

 private:
  std::optional<Block> judge_path(const std::string& given, bool may_be_write) const {
    if (given.empty() || contains(given, std::string_view("\0", 1))) return std::nullopt;
    const Path path = workspace::followed(in_real_home(context_.directory / given));
    const Path* closed = hidden_.closed_around(path);
    if (hidden_.stand_ins.contains(path) ||
        (closed && context_.layout.places.treatment_of(path) == Treatment::hidden))
      return Block{concat("access to ", shown(path), ", which holds secrets"),
                   "--allow-secret " + shell::quoted(shown(path))};
    if (context_.layout.places.is_writable(path)) {
      if (context_.only_reads || !context_.has_namespaces || !context_.guarded.covers(path))
        return std::nullopt;
      if (!may_be_write && context_.guarded.git_configs.contains(path))
        return std::nullopt;  // the supervisor has told
      if (context_.workspace.protected_paths().contains(path))
        return Block{"a change to " + shown(path), "a run without --protect", "", Obstacle::Cause::user_rule};
      return Block{concat("a change to ", shown(path), ", which decides what git or zero runs"), no_sandbox};
    }
    return may_be_write ? write_block(path) : std::nullopt;
  }

  std::optional<Block> write_block(const Path& path) const {
    Path existing = path;
    while (existing.has_relative_path() && access(existing.c_str(), F_OK) != 0)
      existing = existing.parent_path();
    std::error_code absent;
    const Path directory =
        std::filesystem::is_directory(existing, absent) ? existing : existing.parent_path();
    const bool is_own =
        context_.layout.is_in_private_tmp(path) || is_within(path, "/proc") || is_within(path, "/sys");
    // The supervisor tells of a refused connection, with a narrower grant.
    if (is_own || std::filesystem::is_socket(path, absent)) return std::nullopt;
    // Another run's files can't be read either, and no flag should open them.
    if (const Path run = os::run_directory_in(path);
        !run.empty() && !is_within(context_.workspace.directory(), run))
      return std::nullopt;
    if (access(existing.c_str(), W_OK) != 0 && access(directory.c_str(), W_OK) != 0) {
      // Outside it would fail too, but not with the false word that the file system is read-only.
      if (!context_.has_namespaces || !context_.failed) return std::nullopt;
      return Block{concat("a write to ", shown(path)), "a user who may write to " + shown(path)};
    }
    const auto may_write_it = [&](const workspace::Root& root) {
      return root.access == workspace::Access::write && is_within(path, root.path);
    };
    Strings flags;
    if (context_.level == Level::read) flags.emplace_back("--auto low");
    if (std::ranges::none_of(context_.workspace.roots(), may_write_it))
      flags.push_back("--add-dir " + shell::quoted(directory.native()));
    if (flags.empty()) return std::nullopt;
    return Block{concat("a write to ", shown(path)), join(flags, " "),
                 directory == "/tmp" ? "$TMPDIR can be written" : ""};
  }

  /// A program that can't use a key says which file it is. git names an SSH key by its public half.
  std::optional<Block> stand_in_named_in(std::string_view line) const {
    if (!mentions(lowercase(line), {"load", "invalid", "decode", "pars", "unable to", "could not", "failed",
                                    "private key", "error", "password retrieved"}))
      return std::nullopt;
    for (const std::string& word : split(line, " \t\r\n'\"`:,()")) {
      const Path path =
          in_real_home(context_.directory / word.substr(0, word.size() - (word.ends_with(".pub") ? 4 : 0)))
              .lexically_normal();
      if (hidden_.stand_ins.contains(path))
        return Block{concat("the use of the secret in ", shown(path)),
                     "--allow-secret " + shell::quoted(shown(path))};
    }
    return std::nullopt;
  }

  std::optional<Block> signing_block() const {
    const Path keys = context_.layout.home / ".gnupg";
    if (access(keys.c_str(), F_OK) != 0 || context_.layout.places.is_writable(keys)) return std::nullopt;
    return Block{
        "signing with the user's key",
        concat("--allow-secret ", shell::quoted(keys.native()), " --add-dir ", shell::quoted(keys.native())),
        "git commit --no-gpg-sign works"};
  }

  Path in_real_home(const Path& path) const {
    return is_within(path, context_.substitute_home)
               ? context_.layout.home / path.lexically_relative(context_.substitute_home)
               : path;
  }

  std::string shown(const Path& path) const { return context_.workspace.shown(path); }

  const BlockContext& context_;
  const workspace::HiddenPaths& hidden_;
};

}  // namespace

Block block_of_host(const std::string& host) {
  return {"the host " + host, "--allow-net " + shell::quoted(host)};
}

std::string Block::sentence() const {
  return concat("The sandbox blocked ", what, "; that needs ", flag, advice.empty() ? "" : ", but " + advice,
                ".");
}

Obstacle Block::obstacle() const {
  return {cause, "the sandbox blocked " + what, cause == Obstacle::Cause::user_rule ? "" : flag};
}

std::vector<Block> blocks_among(const std::vector<Denial>& denials, const std::vector<Block>& of_gatekeeper,
                                broker::SharedRecord& record, const BlockContext& context) {
  std::vector<Block> blocks;
  for (const Block& block : of_gatekeeper) add_block(blocks, block);
  // The socket that such a command tries would allow far more than the command itself.
  const auto has = [&](Denial::Kind kind) { return std::ranges::count(denials, kind, &Denial::kind) > 0; };
  const bool names_command =
      has(Denial::Kind::host_command) && (context.failed || has(Denial::Kind::host_socket));
  for (const Denial& denial : denials) {
    if (denial.kind != (names_command ? Denial::Kind::host_socket : Denial::Kind::host_command))
      add_block(blocks, block_for(denial, record, context));
  }
  return blocks;
}

std::vector<Block> blocks_in(std::string_view output, const BlockContext& context) {
  std::vector<Block> blocks;
  const OutputJudge judge(context);
  size_t errors = 0;
  bool is_read_only = false;
  while (!output.empty() && errors < most_lines_judged) {
    const std::string_view line = chomp(take_line(output));
    // No flag opens /proc, and a debugger that says so does without it.
    if (line.size() > longest_error_line || contains(line, " /proc/")) continue;
    if (is_nginx_test_at_pid_file(line, output)) continue;
    const std::optional<Block> block = judge.judge(line);
    errors += block ? 1 : 0;
    is_read_only |= contains(line, "ead-only file system");
    add_block(blocks, block);
  }
  if (blocks.empty() && is_read_only && context.failed && context.has_namespaces && !context.only_reads) {
    blocks.push_back(context.level == Level::read
                         ? Block{"a write", "--auto low, and outside the workspace also --add-dir"}
                         : Block{"a write outside the workspace", "--add-dir with its directory"});
  }
  return blocks;
}

bool ends_in_block(std::string_view output, bool denied, const BlockContext& context) {
  constexpr ptrdiff_t last_lines = 8;
  const Strings lines = split(output, "\r\n");
  const std::string end = join({lines.end() - std::min(std::ssize(lines), last_lines), lines.end()}, "\n");
  const bool names_denial =
      end.empty() ||
      mentions(lowercase(end), {"connect", "resol", "unreach", "lookup", "eai_again", "enotfound", "network",
                                "permission denied", "not permitted", "sudo:", "su:", "doas:"});
  return (denied && names_denial) || !blocks_in(end, context).empty();
}

std::vector<Block> passing_writes(const Strings& words, const BlockContext& context) {
  std::vector<Block> blocks;
  for (const std::string& word : words) {
    const Path path = Path(word).lexically_normal();
    if (context.only_reads || !word.starts_with("/tmp/") || !context.layout.is_in_private_tmp(path)) continue;
    const Path relative = path.lexically_relative("/tmp");
    const Path top = "/tmp" / *relative.begin();
    std::error_code absent;
    if (top.filename() == "." ||
        !std::filesystem::exists(
            std::filesystem::symlink_status(context.layout.private_tmp / relative, absent)) ||
        !std::filesystem::is_directory(top, absent))
      continue;
    add_block(blocks, Block{concat("a lasting change to ", path),
                            concat(context.level == Level::read ? "--auto low " : "", "--add-dir ",
                                   shell::quoted(top.native())),
                            "this run's commands see it"});
  }
  return blocks;
}

std::vector<Block> withheld_among(const Strings& withheld, std::string_view script, std::string_view errors) {
  const auto has_word = [](std::string_view text, const std::string& word) {
    const auto is_in_name = [&](size_t at) {
      return at < text.size() && (ascii::is_alnum(text[at]) || text[at] == '_');
    };
    for (size_t at = 0; (at = text.find(word, at)) != npos; ++at) {
      if ((word.starts_with('$') || !is_in_name(at - 1)) && !is_in_name(at + word.size())) return true;
    }
    return false;
  };
  std::vector<Block> blocks;
  for (const std::string& name : withheld) {
    const bool is_used = has_word(script, "$" + name) || has_word(script, "${" + name) ||
                         (contains(name, "_") && has_word(errors, name));
    if (is_used && !contains(script, name + "="))
      add_block(blocks, Block{"the variable " + name, "--env " + name});
  }
  return blocks;
}

}  // namespace zero::sandbox
