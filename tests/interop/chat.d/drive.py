#!/usr/bin/env python3
"""Types at zero in tmux, and checks the screen and the files. tests/interop/chat gives it a network of its own."""

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import model

SOURCE = """double mean(const double *v, int n) {
  double sum = 0;
  for (int i = 0; i < n - 1; i++) sum += v[i];
  return sum / n;
}
"""
IDLE = r"(?<!cancels\.)\n>\ncontext [^\n]*\Z"


class Window:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.work = root / "stats"

    def tmux(self, *arguments: str) -> str:
        return subprocess.check_output(["tmux", "-u", "-f", "/dev/null", "-S", f"{self.root}/tmux", *arguments], text=True)

    def screen(self, *flags: str) -> str:
        lines = self.tmux("capture-pane", "-p", "-S", "-", *flags).splitlines()
        return "\n".join(line.rstrip() for line in lines).rstrip()

    def see(self, pattern: str) -> None:
        deadline = time.monotonic() + 60
        while not re.search(pattern, self.screen(), re.S):
            assert time.monotonic() < deadline, f"never saw {pattern!r} in:\n{self.screen()}"
            time.sleep(0.05)

    def press(self, *keys: str) -> None:
        self.tmux("send-keys", *keys)

    def enter(self, line: str, then: str) -> None:
        self.press("-l", line + "\r")
        self.see(then)

    def ask(self, line: str, then: str) -> None:
        """Enters a line, and waits for the prompt to be idle after what follows from it."""
        self.enter(line, f"{then}.*{IDLE}")

    def leave(self) -> None:
        """Once its window is closed, nothing could wait for zero's last writes."""
        self.enter("/exit", "status 0 sane")


@contextmanager
def window(root: Path, columns: int, command: str) -> Iterator[Window]:
    it = Window(root)
    variables = f"HOME={root}/home TMPDIR={root} PATH={root}/bin:/usr/bin:/bin TERM=tmux-256color"
    script = f"before=$(stty -g); env -i {variables} {command}; echo status $? $([ $before = $(stty -g) ] && echo sane); cat"
    it.tmux("new-session", "-d", "-x", str(columns), "-y", "24", "-c", str(it.work), "sh", "-c", script)
    try:
        yield it
        if os.environ["SHOW"]:
            print(it.screen(), "\n" + "=" * columns)
    finally:
        it.tmux("kill-server")
        (root / "tmux").unlink(missing_ok=True)


def make_project(root: Path) -> None:
    for directory in ["home/.config/zero", "bin", "stats"]:
        (root / directory).mkdir(parents=True)
    (root / "bin/zero").symlink_to(os.environ["ZERO"])
    price = {"id": "mock", "contextWindow": 32768, "inputPrice": 1, "outputPrice": 5}
    (root / "home/.config/zero/config.json").write_text(f'{{\n  // mine\n  "models": [{json.dumps(price)}]\n}}\n')
    (root / "stats/stats.c").write_text(SOURCE)
    (root / "stats/check").write_text("#!/bin/sh\ngrep 'i < n;' stats.c >check.log && echo 3 tests passed\n")
    (root / "stats/check").chmod(0o755)
    subprocess.run(["git", "init", "-q", root / "stats"], check=True)


def last_request() -> str:
    return json.dumps(model.requests[-1], ensure_ascii=False)


def whole_task(it: Window) -> None:
    it.see("1 Ollama on this machine.*2 LM Studio on.*3 llama.cpp on.*Number:")
    it.ask("1", "mock from ollama")
    assert "// mine" in (it.root / "home/.config/zero/config.json").read_text()

    it.enter("fix the failing test", r"\[>\] Fix the loop.*\n\+  for \(int i = 0; i < n; .*Allow\?\Z")
    assert re.search(r"\x1b\[31m-  for.*\x1b\[32m\+  for", it.screen("-e"), re.S)
    assert (it.work / "stats.c").read_text() == SOURCE
    it.enter("s", r"\$ ./check.*Allow\?\Z")
    it.ask("y", "✓ bash ./check  3 tests passed.*• fixed the bound")
    it.see(r"context [1-9]% · \$0\.0\d+ · read · mock")

    it.enter("tidy up", r"\$ git reset --hard.*Allow\?\Z")
    it.ask("keep my changes", "✗ bash git reset --hard  refused.*I left it")
    assert "the user said no: keep my changes" in last_request()

    it.enter("think", "Let me think about that")
    it.press("C-c")
    it.see("Cancelled.*" + IDLE)

    it.ask("add notes", "Added them")
    it.ask("/diff", r"\+\+\+ b/NOTES.*\+\+\+ b/check.log.*\+\+\+ b/stats.c")
    it.enter("/rewind", r"1 add notes.*Number:\Z")
    it.ask("1", "remove NOTES")
    assert not (it.work / "NOTES").exists() and "i < n;" in (it.work / "stats.c").read_text()
    it.press("C-d")
    it.see("zero chat --resume .*status 0 sane")


def resumed(it: Window) -> None:
    it.see(IDLE)
    it.press("Up")
    it.see("> think\ncontext")
    it.press("C-u")
    it.enter("/resume", r"1 \S+ \S+ fix the failing test\nNumber:\Z")
    it.ask("1", "Resumed .* after 3 messages")
    it.enter("ask me", r"2 spaces\nNumber or answer:\Z")
    it.ask("2", "Noted")
    assert "one short" in last_request() and "add notes" not in last_request()
    assert model.requests[-1]["messages"][-1]["content"] == "Tabs or spaces?\nspaces\n"

    it.ask("/model absent other", "! .*unknown provider")
    it.ask("/model other", "other from ollama")
    it.ask("/au\tl\t", "at the level low")
    it.ask("/tools", r"edit_file +write\n.*web_fetch +network +asks")
    it.ask("/compact", "too short")
    it.ask("/usage", r"The context holds.*mock")
    it.ask("/help", "/rewind .*Enter sends")
    it.ask("/new", "> /new.*other from ollama")
    it.tmux("set-buffer", "two\nlines of sta")
    it.tmux("paste-buffer", "-p")
    it.ask("\t", "I heard you")
    assert model.requests[-1]["model"] == "other"
    assert [message["content"] for message in model.requests[-1]["messages"][1:]] == ["two\nlines of stats.c "]
    it.leave()


def narrow_and_plain(it: Window) -> None:
    it.see(IDLE)
    draft = "漢字と emoji 🎉 in a draft that needs more than one row when it is narrow"
    it.press("-l", draft)
    it.see(draft)
    it.tmux("resize-window", "-x", "40")
    it.see(r"> 漢字と emoji 🎉 in a draft that needs\n   more than one row when it is narrow\ncontext[^\n]*\Z")
    assert it.screen().count("漢字と") == 1 and it.screen().count("context") == 1, it.screen()
    assert "/help lists" in it.screen(), it.screen()
    it.press("C-u")
    it.ask("wide", "THE END")
    it.see(r"\n        return some_function\(first_argu\n        ment, second_argument\)\n")
    answer = it.screen().split("> wide")[1]
    assert answer == it.screen("-J").split("> wide")[1], "the terminal had to wrap a row"
    assert "\x1b" not in it.screen("-e") and "a title" not in it.tmux("display", "-p", "#{pane_title}")
    it.leave()


def with_a_key(it: Window) -> None:
    it.see("7 OpenRouter.*Number:")
    it.enter("8", "Address:")
    it.enter("http://127.0.0.1:8080/v1", "Model:")
    it.enter("mock", "not shown")
    it.ask("made-up-key-7c41e09b55", "mock from custom")
    assert "made-up" not in it.screen()
    assert "made-up" in (it.root / "other/zero/credentials.env").read_text()
    it.ask("hello", "I heard you")
    it.leave()


def main() -> None:
    for port in [11434, 1234, 8080]:
        model.serve(port)
    with tempfile.TemporaryDirectory() as directory:
        root = Path(directory)
        make_project(root)
        for command, steps in [
            ("zero", whole_task),
            ("zero chat", resumed),
            ("NO_COLOR=1 zero", narrow_and_plain),
            (f"XDG_CONFIG_HOME={root}/other zero", with_a_key),
        ]:
            with window(root, 80, command) as it:
                steps(it)


main()
