#pragma once

#include <sys/mount.h>

#include "sandbox/layout.hpp"

// The few operations on mounts that the sandbox's view is made of. Each throws if it fails.
namespace zero::sandbox {

constexpr uint64_t inert_mount = MOUNT_ATTR_NODEV | MOUNT_ATTR_NOSUID;
constexpr uint64_t sealed_mount = inert_mount | MOUNT_ATTR_RDONLY;

void check_mount_step(long result, std::string_view verb, const Path& path);
bool is_directory(const os::Fd& file);
bool is_mount_point(const os::Fd& file);

/// A detached copy of the mounts at `path`, which is relative to `base` if that is given.
os::Fd copy_tree(const Path& path, uint64_t attributes, const os::Fd& base = os::Fd());
/// A detached overlay, or the upper directory alone if there is nothing to lay it over.
os::Fd make_overlay(const Overlay& overlay);
/// Has an overlay forget the names that it has looked up, so that it shows what has changed in its layers.
void refresh_overlay(const os::Fd& overlay);
/// Makes the mount point first if it is missing, as it is under one of our empty directories.
void attach(const os::Fd& tree, const Path& path);
void mount_empty(const Path& path, const std::string& options);
void restrict_mount(const Path& path, uint64_t attributes, unsigned flags = 0);

}  // namespace zero::sandbox
