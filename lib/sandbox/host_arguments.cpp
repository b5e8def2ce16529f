#include "sandbox/host_arguments.hpp"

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

void HostArguments::survey() {
  std::set<std::string> kernel_threads;
  std::set<std::string> harmless;
  masked_.clear();
  masked_by_process_.clear();
  for (const std::string& process : process_ids()) {
    const std::string line = kernel_threads_.contains(process) ? "" : command_line_of(process);
    if (line.empty()) {
      kernel_threads.insert(process);
      continue;
    }
    std::string shown = line;
    if (!harmless_.contains(line)) {
      mask::learn_arguments(own_masker_, split(line, argument_separator));
      shown = masker_.as_known().mask(own_masker_.mask(line));
    }
    if (shown == line) {
      harmless.insert(line);
    } else {
      masked_[line] = masked_by_process_[process] = shown;
    }
  }
  kernel_threads_ = std::move(kernel_threads);
  harmless_ = std::move(harmless);
}

std::map<Path, std::string> HostArguments::stand_ins() const {
  std::map<Path, std::string> files;
  for (const auto& [process, shown] : masked_by_process_) {
    const Path threads = concat("/proc/", process, "/task");
    std::error_code has_ended;
    for (const auto& thread : std::filesystem::directory_iterator(threads, has_ended))
      files[thread.path() / "cmdline"] = files["/proc" / thread.path().filename() / "cmdline"] = shown;
  }
  return files;
}

}  // namespace zero::sandbox
