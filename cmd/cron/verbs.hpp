#pragma once

#include "base/error.hpp"
#include "options.hpp"
#include "os/environment.hpp"

namespace zero::cmd::cron_verbs {

using Verb = Exit(const Arguments& arguments, const os::Environment& environment);

// define.cpp
Verb add, edit, pause, resume, remove, import_jobs;
// inspect.cpp
Verb list, show, memory, export_jobs;
// runs.cpp
Verb runs, logs;
// fire.cpp
Verb run_due, trigger, next;

}  // namespace zero::cmd::cron_verbs
