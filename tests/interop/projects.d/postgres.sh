# shellcheck shell=bash disable=SC2016,SC2034,SC2154  # sourced by ../projects
# A new PostgreSQL cluster, reached by its Unix socket and over loopback. It needs shared memory.
tests='PATH=$PWD/vendor/usr/lib/postgresql/15/bin:$PATH
initdb --no-sync --auth trust -D db
pg_ctl -D db -o "-h 127.0.0.1 -k $PWD/db" -l db/log --wait start || { cat db/log; exit 1; }
trap "pg_ctl -D db -m immediate stop" EXIT
psql -h "$PWD/db" postgres -Atc "create table t as select 42 as n" -c "select \$\$pass socket \$\$ || n from t"
psql -h 127.0.0.1 postgres -Atc "select \$\$pass loopback \$\$ || n from t"'
least=2

# These are unpacked, since to install them would start a server on the machine.
unpack() {
  local package
  flock -o /var/lib/apt apt-get update -qq
  apt-get download -qq -o APT::Sandbox::User=root postgresql-15 postgresql-client-15
  for package in *.deb; do dpkg -x "$package" .; done
  rm -r ./*.deb usr/lib/postgresql/15/lib/bitcode usr/share/{doc,locale}
}

fetch() {
  need_packages libicu72 libpq5 libreadline8 libxml2 tzdata
  once postgres-15 unpack
}

lay_out() {
  cp -r "$cache/postgres-15" vendor
  printf '%s\n' /db /vendor >.gitignore
}
before() { rm -rf db; }
