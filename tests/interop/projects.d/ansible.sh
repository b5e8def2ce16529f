# shellcheck shell=bash disable=SC2016,SC2034,SC2154  # sourced by ../projects
# A play on the local host. Ansible's workers share semaphores, and its modules go through the home directory.
tests='ansible-playbook -i hosts.yml play.yml'
least=3
caches=(.ansible)

fetch() { need_packages ansible-core; }
before() { rm -f greeting; }
verdicts() { awk -F '[][]' '/^TASK/ { name = $2 } /^(ok|changed):/ { print "pass", name } /^fatal:/ { print "fail", name }'; }

lay_out() {
  echo 'all: {hosts: {here: {ansible_connection: local, ansible_python_interpreter: /usr/bin/python3}}}' >hosts.yml
  cat >play.yml <<'END'
- hosts: all
  gather_facts: false
  tasks:
  - {name: copy, copy: {content: "hello {{ inventory_hostname }}", dest: "{{ playbook_dir }}/greeting"}}
  - {name: command, command: "cat {{ playbook_dir }}/greeting", register: greeting}
  - {name: assert, assert: {that: greeting.stdout == "hello here"}}
END
}
