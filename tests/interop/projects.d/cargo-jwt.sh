# shellcheck shell=bash disable=SC2016,SC2034,SC2154  # sourced by ../projects
# The crate jsonwebtoken, whose tests compile private keys in. Its dependencies are Debian's.
tests='cargo test --offline --lib --tests'
least=50
caches=(.cargo)

fetch() { need_packages cargo librust-jsonwebtoken-dev librust-time-dev; }
verdicts() { sed -nE 's/^test (.*) \.\.\. (ok|FAILED|ignored).*/\2 \1/p' | sed 's/^ok/pass/; s/^FAILED/fail/; s/^ignored/skip/'; }

lay_out() {
  cp -r /usr/share/cargo/registry/jsonwebtoken-8*/. .
  # The benchmark's library takes longer to build than all the rest.
  rm -r benches debian .cargo-checksum.json
  sed -i '/^\[\[bench\]\]/,/^$/d; /^\[dev-dependencies.criterion\]/,/^$/d' Cargo.toml
  printf '\n[profile.dev]\ndebug = false\nincremental = false\n' >>Cargo.toml
  mkdir .cargo
  printf '[source]\ncrates-io.replace-with = "debian"\ndebian.directory = "/usr/share/cargo/registry"\n' >.cargo/config.toml
  printf '%s\n' /target /Cargo.lock >.gitignore
}

# The crate and its tests are compiled each time, and its dependencies once.
before() { touch src/lib.rs; }
