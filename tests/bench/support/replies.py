"""A model's streamed reply in each wire format, rendered ahead of the request that it answers."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

EVENTS_PER_CHUNK = 100


@dataclass(frozen=True)
class Turn:
    """Text in deltas; or, with a tool, the arguments of a call of it."""

    deltas: Sequence[str]
    tool: str = ""
    number: int = 0


Dialect = Callable[[Turn], list[str]]


def each_delta(turn: Turn, render: Callable[[str], str]) -> list[str]:
    before, after = render("DELTA").split('"DELTA"')
    return [before + json.dumps(delta) + after for delta in turn.deltas]


def event(kind: str, **fields: object) -> str:
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def chat_completions(turn: Turn) -> list[str]:
    def chunk(delta: object, finish: str | None = None, **fields: object) -> str:
        fields |= {"id": f"chatcmpl-{turn.number}", "object": "chat.completion.chunk", "created": 1, "model": "mock",
                   "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
        return f"data: {json.dumps(fields)}\n\n"

    def piece(text: str) -> str:
        call = {"index": 0, "id": f"call_{turn.number}", "type": "function",
                "function": {"name": turn.tool, "arguments": text}}
        return chunk({"tool_calls": [call]}) if turn.tool else chunk({"content": text})

    usage = {"prompt_tokens": 1000, "completion_tokens": 10, "total_tokens": 1010}
    return [chunk({"role": "assistant"}), *each_delta(turn, piece),
            chunk({}, "tool_calls" if turn.tool else "stop", usage=usage), "data: [DONE]\n\n"]


def responses(turn: Turn) -> list[str]:
    name, whole = f"item_{turn.number}", "".join(turn.deltas)
    begun: dict[str, object]
    if turn.tool:
        kind = "response.function_call_arguments.delta"
        begun = {"id": name, "type": "function_call", "call_id": name, "name": turn.tool, "arguments": ""}
        done = begun | {"arguments": whole}
    else:
        kind = "response.output_text.delta"
        begun = {"id": name, "type": "message", "role": "assistant", "content": []}
        done = begun | {"content": [{"type": "output_text", "text": whole}]}
    response: dict[str, object] = {"id": f"resp_{turn.number}", "model": "mock"}
    usage = {"input_tokens": 1000, "output_tokens": 10, "total_tokens": 1010}
    return [event("response.created", response=response),
            event("response.output_item.added", output_index=0, item=begun),
            *each_delta(turn, lambda text: event(kind, item_id=name, output_index=0, content_index=0, delta=text)),
            event("response.output_item.done", output_index=0, item=done),
            event("response.completed", response=response | {"status": "completed", "output": [done], "usage": usage})]


def messages(turn: Turn) -> list[str]:
    def piece(text: str) -> str:
        kind, key = ("input_json_delta", "partial_json") if turn.tool else ("text_delta", "text")
        return event("content_block_delta", index=0, delta={"type": kind, key: text})

    call = {"type": "tool_use", "id": f"toolu_{turn.number}", "name": turn.tool, "input": {}}
    message = {"id": f"msg_{turn.number}", "type": "message", "role": "assistant", "model": "mock", "content": [],
               "usage": {"input_tokens": 1000, "output_tokens": 1}}
    return [event("message_start", message=message),
            event("content_block_start", index=0, content_block=call if turn.tool else {"type": "text", "text": ""}),
            *each_delta(turn, piece),
            event("content_block_stop", index=0),
            event("message_delta", delta={"stop_reason": "tool_use" if turn.tool else "end_turn"},
                  usage={"output_tokens": 10}),
            event("message_stop")]


def http_reply(events: Sequence[str]) -> bytes:
    chunks = ["".join(events[at : at + EVENTS_PER_CHUNK]).encode() for at in range(0, len(events), EVENTS_PER_CHUNK)]
    head = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
    return head + b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in [*chunks, b""])
