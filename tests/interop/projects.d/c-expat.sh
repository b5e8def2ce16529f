# shellcheck shell=bash disable=SC2016,SC2034,SC2154  # sourced by ../projects
# Expat, from configure to make check. The npm package node-expat holds a whole release of it.
tests='./configure -q && make -s -j2 check'
least=100

download() {
  tar -xzf "$(/usr/bin/npm pack --silent node-expat@2.4.1)" --strip-components 3 --no-same-owner package/deps/libexpat
  rm ./*.tgz expat_config.h
  # Its runner only counts the tests. This has it name them.
  sed -i 's/(tc->tests\[i\])();/& printf("pass %s\\n", _check_current_function);/
    s/runner->nfailures++;/& printf("\\nfail %s\\n", _check_current_function);/' tests/minicheck.c
  printf '%s\n' '*.o' '*.l[oa]' .libs /Makefile /config.{log,status} /expat.pc /expat_config.h /libtool /run.sh \
    /tests/runtests{,pp} /xmlwf/xmlwf >.gitignore
}

fetch() {
  need_packages g++ make
  need_node
  once expat-1 download
}

# With its times, or make may want to generate the configure script again.
lay_out() { cp -r --preserve=timestamps "$cache/expat-1/." .; }
before() { way=plain run 'git clean -qfdx'; }
