# shellcheck shell=bash disable=SC2016,SC2034,SC2154  # sourced by ../projects
# node-jsonwebtoken, whose tests read private keys. Later versions were published without their tests.
tests='npm test'
least=100
caches=(.npm)

download() {
  tar -xzf "$(/usr/bin/npm pack --silent jsonwebtoken@7.4.3)" --strip-components 1 --no-same-owner --exclude .history
  rm ./*.tgz
  # Its own script also asks a server about advisories.
  /usr/bin/npm pkg delete devDependencies
  /usr/bin/npm pkg set scripts.test='mocha --require test/util/fakeDate --reporter tap --timeout 30000'
  npm_install joi@6.10.1 jws@3.2.2 lodash.once@4.1.1 ms@2.1.3 xtend@4.0.2 atob@1.1.3 chai@1.10.0 mocha@2.5.3 sinon@1.17.7
  echo update-notifier=false >.npmrc
  echo node_modules >.gitignore
}

fetch() {
  need_node
  once node-jwt-1 download
}
lay_out() { cp -r "$cache/node-jwt-1/." .; }
verdicts() { sed -nE 's/^ok [0-9]+ (.*) # SKIP.*/skip \1/p; s/^ok [0-9]+/pass/p; s/^not ok [0-9]+/fail/p'; }
