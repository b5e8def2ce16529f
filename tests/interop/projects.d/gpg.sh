# shellcheck shell=bash disable=SC2016,SC2034,SC2154  # sourced by ../projects
# gpg starts an agent, and talks to it over a Unix socket.
tests='export GNUPGHOME=$(mktemp -d)
trap "gpgconf --kill all" EXIT
gpg --batch --passphrase "" --quick-gen-key tester@example.org future-default
echo pass key
echo pass signature | gpg --batch --sign | gpg --batch --decrypt 2>/dev/null
echo pass encryption | gpg --batch --encrypt --default-recipient-self | gpg --batch --decrypt 2>/dev/null'
least=3

fetch() { need_packages gpg gpg-agent; }
