# shellcheck shell=bash disable=SC2016,SC2034,SC2154  # sourced by ../projects
# tsx talks to its child over a Unix socket in the temp directory, and to esbuild over pipes.
tests='node_modules/.bin/tsx main.ts'

fetch() {
  need_node
  once tsx-1 npm_install tsx@4.23.18
}

lay_out() {
  cp -r "$cache/tsx-1/." .
  echo node_modules >.gitignore
  echo 'enum Verdict { pass }; console.log(Verdict[0], "typescript")' >main.ts
}
