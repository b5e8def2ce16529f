# shellcheck shell=bash disable=SC2016,SC2034,SC2154  # sourced by ../projects
# The same, where /tmp holds the workspace.
load java
workspace=/tmp/work
