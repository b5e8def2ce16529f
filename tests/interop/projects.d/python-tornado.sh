# shellcheck shell=bash disable=SC2016,SC2034,SC2154  # sourced by ../projects
# Tornado's tests of its servers: TCP, Unix sockets, TLS with a private key, pipes, forks and signals.
modules=(httpserver iostream process tcpserver web websocket)
tests="ASYNC_TEST_TIMEOUT=15 python3 -m tornado.testing --verbose $(printf 'tornado.test.%s_test\n' "${modules[@]}" | xargs)"
least=400

fetch() { need_packages python3-tornado; }

lay_out() {
  tar -cC /usr/lib/python3/dist-packages --exclude __pycache__ tornado | tar -x --no-same-owner
  echo __pycache__ >.gitignore
}

# A docstring or a warning may come between a test's name and its verdict.
verdicts() {
  awk '/^test[^ ]* \(.*\)/ { name = $2 }
    name && /(^|\.\.\. )ok$/ { print "pass", name; name = "" }
    name && /(^|\.\.\. )(FAIL|ERROR)$/ { print "fail", name; name = "" }
    name && /(^|\.\.\. )skipped / { print "skip", name; name = "" }'
}
