#include "sandbox/host_arguments.hpp"

#include "broker/signalling.hpp"
#include "mask/arguments.hpp"
#include "os/file.hpp"

namespace zero::sandbox {
namespace {

constexpr std::string_view argument_separator("\0", 1);

Strings process_ids() {
  Strings ids;
  os::visit_directory(Path("/proc"), [&](std::string_view name, os::EntryType) {
    if (parse_count(name)) ids.emplace_back(name);
  });
  return ids;
}

std::string command_line_of(const std::string& process) {
  return os::read_or_empty(concat("/proc/", process, "/cmdline"));
}

}  // namespace

void HostArguments::learn() {
  for (const std::string& process : process_ids())
    mask::learn_arguments(masker_, split(command_line_of(process), argument_separator));
}

void HostArguments::learn_listed(std::string_view lines) {
  for (const std::string& line : split(lines, "\n")) mask::learn_arguments(masker_, split(line, " "));
}

std::string HostArguments::shown(const std::string& line) {
  if (line.empty() || harmless_.contains(line)) return line;
  mask::learn_arguments(own_masker_, split(line, argument_separator));
  return masker_.as_known().mask(own_masker_.mask(line));
}

void HostArguments::survey(Moment moment) {
  const std::set<std::string> were_without_arguments = std::exchange(without_arguments_, {});
  const std::set<std::string> were_kernel_threads = std::exchange(kernel_threads_, {});
  const std::map<std::string, std::string> were_masked = std::exchange(masked_, {});
  std::set<std::string> harmless;
  for (const std::string& process : process_ids()) {
    const std::string line = were_kernel_threads.contains(process) ? "" : command_line_of(process);
    if (line.empty()) {
      // A process in the middle of an exec has none either, so once is no proof.
      if (were_without_arguments.contains(process)) kernel_threads_.insert(process);
      without_arguments_.insert(process);
      continue;
    }
    std::string copy = shown(line);
    if (copy == line) {
      harmless.insert(line);
      continue;
    }
    if (moment == Moment::during_command && !were_masked.contains(process)) {
      if (broker::is_descendant(parse_count(process).value())) continue;
      // The command may have read it already.
      mask::learn_arguments(masker_, split(line, argument_separator));
    }
    masked_[process] = std::move(copy);
  }
  harmless_ = std::move(harmless);
}

std::map<Path, std::string> HostArguments::stand_ins() const {
  std::map<Path, std::string> files;
  for (const auto& [process, copy] : masked_) {
    const Path threads = concat("/proc/", process, "/task");
    std::error_code has_ended;
    for (const auto& thread : std::filesystem::directory_iterator(threads, has_ended))
      files[thread.path() / "cmdline"] = files["/proc" / thread.path().filename() / "cmdline"] = copy;
  }
  return files;
}

void ListedArguments::pass(std::string_view bytes) {
  held_ += bytes;
  release(held_.rfind('\n') + 1);
}

void ListedArguments::release(size_t size) {
  const std::string lines = std::exchange(held_, held_.substr(size)).substr(0, size);
  arguments_.learn_listed(lines);
  if (!lines.empty()) on_lines_(lines);
}

}  // namespace zero::sandbox
