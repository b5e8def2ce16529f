# shellcheck shell=bash disable=SC2016,SC2034,SC2154  # sourced by ../projects
# golang-jwt, whose tests read private keys.
tests='go test -count=1 -v ./...'
least=100
caches=(.cache/go-build)

fetch() { need_packages golang-go golang-github-golang-jwt-jwt-dev gcc libc6-dev; }
lay_out() { cp -r /usr/share/gocode/src/github.com/golang-jwt/jwt/. .; }
verdicts() { sed -nE 's/^ *--- (PASS|FAIL|SKIP): (.*) \([0-9.]+s\)$/\L\1\E \2/p'; }

# The plain run fills the build cache, so the others have nothing to compile, until other flags make them add to it.
before() {
  local steps
  steps=$(run 'go build -x ./...') || fault "go build failed: ${steps##*$'\n'}"
  if [[ $way == plain ]]; then
    [[ $steps == *'/compile '* ]] || die "go build -x shows no compiler, with an empty cache"
  else
    [[ $steps != *'/compile '* ]] || fault "the build cache was cold"
    steps=$(run 'go build -gcflags=-N .') || fault "the build cache can't be added to: ${steps##*$'\n'}"
  fi
}
