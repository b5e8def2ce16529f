"""Who is measured, and how each is pointed at the scripted model with its updates and telemetry off."""

import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from replies import Dialect, chat_completions, messages, responses

KEY = "made-up-key-7c41e09b55"
PROMPT = "What is six times seven?"
URL = "@URL@"  # stands for the model's address in arguments, variables and files


@dataclass(frozen=True)
class Shell:
    """A shell tool: its name, the flags that permit it, and its arguments for a command."""

    tool: str
    flags: Sequence[str] = ()
    arguments: Callable[[str], Mapping[str, str]] = lambda command: {"command": command}


@dataclass(frozen=True)
class Contender:
    name: str
    arguments: Sequence[str] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    home_files: Mapping[str, object] = field(default_factory=dict)  # written as JSON
    shell: Shell | None = None  # without one it offers no tools at all
    dialect: Dialect = chat_completions
    prompt: str = PROMPT
    prints_events: bool = False


ZERO = Contender(
    "zero", ["exec"],
    {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": f"{URL}/v1", "OPENAI_MODEL": "mock"},
    shell=Shell("bash", ["--auto=low", "--max-turns=1000"]))

CURL = Contender(
    "curl", ["-fsSN", f"{URL}/v1/chat/completions", "-H", f"Authorization: Bearer {KEY}", "--json"],
    prompt=json.dumps({"model": "mock", "stream": True, "messages": [{"role": "user", "content": PROMPT}]}),
    prints_events=True)

CODEX = Contender(
    "codex",
    ["exec", "--model=mock",
     *(f"--disable={feature}" for feature in ("apps", "plugins", "remote_plugin", "daemon_updates")),
     *(f"--config={setting}" for setting in (
         "check_for_update_on_startup=false", "analytics.enabled=false", "feedback.enabled=false",
         "otel.metrics_exporter='none'", "model_provider=mock",
         f"model_providers.mock={{name='mock',base_url='{URL}/v1',env_key='OPENAI_API_KEY',wire_api='responses'}}"))],
    {"OPENAI_API_KEY": KEY},
    shell=Shell("exec_command", ["--sandbox=workspace-write"], lambda command: {"cmd": command}),
    dialect=responses)

CLAUDE = Contender(
    "claude", ["--print", "--bare"],
    {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": URL, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
     "DISABLE_AUTOUPDATER": "1", "DISABLE_ERROR_REPORTING": "1", "DISABLE_TELEMETRY": "1"},
    shell=Shell("Bash", ["--allowedTools=Bash", "--permission-mode=manual"]),
    dialect=messages)

CRUSH = Contender(
    "crush", ["run", "--quiet"],
    {f"CRUSH_DISABLE_{what}": "1" for what in ("METRICS", "PROVIDER_AUTO_UPDATE", "DEFAULT_PROVIDERS")},
    {".config/crush/crush.json": {"providers": {"mock": {
        "type": "openai-compat", "base_url": f"{URL}/v1", "api_key": KEY,
        "models": [{"id": "mock", "name": "mock", "context_window": 200_000, "default_max_tokens": 4096}]}}}},
    Shell("bash", arguments=lambda command: {"command": command, "description": "Print a line"}))

PI = Contender(
    "pi", ["--model", "mock/mock", "--print"],
    {"OPENAI_API_KEY": KEY, "PI_OFFLINE": "1", "PI_TELEMETRY": "0"},
    {".pi/agent/models.json": {"providers": {"mock": {
        "api": "openai-completions", "baseUrl": f"{URL}/v1", "apiKey": "OPENAI_API_KEY", "models": [{"id": "mock"}]}}}},
    Shell("bash"))

AICHAT = Contender(
    "aichat",
    home_files={".config/aichat/config.yaml": {"model": "mock:mock", "clients": [
        {"type": "openai-compatible", "name": "mock", "api_base": f"{URL}/v1", "api_key": KEY,
         "models": [{"name": "mock"}]}]}})

CONTENDERS = {each.name: each for each in (ZERO, CURL, CODEX, CLAUDE, CRUSH, PI, AICHAT)}
PEERS_WITH_TOOLS = [each.name for each in CONTENDERS.values() if each.shell and each is not ZERO]


def locate(name: str) -> Path | None:
    found = shutil.which(name)
    return Path(found).resolve() if found else None


def installed_bytes(program: Path) -> int:
    """The executable, or the npm package that it is part of; and Node.js, if that runs it. No shared library counts."""
    packages = [directory for directory in program.parents
                if "node_modules" in directory.parts and (directory / "package.json").exists()]
    files = [path for path in packages[0].rglob("*") if path.is_file()] if packages else [program]
    if program.suffix == ".js" and (node := locate("node")):
        files.append(node)
    return sum({status.st_ino: status.st_size for status in map(Path.stat, files)}.values())
