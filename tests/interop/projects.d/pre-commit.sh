# shellcheck shell=bash disable=SC2016,SC2034,SC2154  # sourced by ../projects
# pre-commit sets unstaged changes aside in its cache while the hooks run, and puts them back.
tests='echo unstaged >notes.txt
echo staged >>staged.txt && git add staged.txt
pre-commit run
grep -qx unstaged notes.txt && echo pass restored'
least=3
caches=(.cache/pre-commit)

fetch() { need_packages pre-commit; }
before() { way=plain run 'git reset -q --hard'; }
verdicts() { sed -nE 's/^(.*[^.])\.+Passed$/pass \1/; /^pass /p'; }

lay_out() {
  echo committed | tee notes.txt >staged.txt
  cat >.pre-commit-config.yaml <<'END'
repos:
- repo: local
  hooks:
  - {id: aside, name: set aside, language: system, entry: grep -x committed notes.txt, pass_filenames: false}
  - {id: todo, name: nothing to do, language: pygrep, entry: TODO}
END
}
