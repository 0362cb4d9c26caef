"""A model on loopback that plays a script, in the wire formats of Anthropic, Gemini and OpenAI."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple

CLIENTS_OWN_SUMMARY = "The conversation so far is of no interest."
"""Says nothing, so that whatever the model knows after a compaction came from us."""
MOST_WAITS = 40


class Step(NamedTuple):
    """A tool call or, without a tool, the end of the turn."""

    tool: str = ""
    arguments: object = None
    tokens: int = 2000
    """How full the model says that the context is. Clients compact when it is too full."""
    meanwhile: "Step | None" = None
    """What the model does for as long as the client does not offer the tool: a server may still be starting."""
    answer: str = "Done."
    """What the model says at the end of the turn."""
    awaits: str = ""
    """A text that the conversation must hold first, such as that by which the client offers a tool to a script."""


class Request(NamedTuple):
    compacts: bool
    text: str
    """Every string in the conversation that was sent."""


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = deque()
        self.requests = []
        self.waits = count()
        self.ids = count(1)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *failure):
        self.shutdown()
        self.server_close()

    def after_compaction(self):
        """What the model was sent in the first request after the last compaction."""
        last = max(number for number, request in enumerate(self.requests) if request.compacts)
        return self.requests[last + 1].text

    def next_step(self, conversation, tools, *, compacts):
        self.requests.append(Request(compacts, _strings(conversation)))
        if compacts or not self.script:
            return Step()
        step = self.script[0]
        is_offered = step.tool.rpartition(".")[2] in _strings(tools).splitlines()
        is_offered &= step.awaits in self.requests[-1].text
        if step.meanwhile and not is_offered and next(self.waits) < MOST_WAITS:
            return step.meanwhile
        return self.script.popleft()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        route = self.path.partition("?")[0]
        if route.endswith("/messages"):
            self._stream(_anthropic(self.server, body))
        elif route.endswith("/responses"):
            self._stream(_openai(self.server, body))
        elif route.endswith("/chat/completions"):
            chunks = [*map(json.dumps, _chat_completion(self.server, body)), "[DONE]"]
            self._send("text/event-stream", "".join(f"data: {chunk}\n\n" for chunk in chunks))
        elif route.endswith(":streamGenerateContent"):
            step = self.server.next_step(body["contents"], body["tools"], compacts=False)
            self._stream([_gemini(step, step.answer)])
        elif route.endswith(":generateContent"):
            self._send("application/json", json.dumps(_gemini_aside(self.server, body)))
        else:
            self.send_error(404)

    def log_message(self, *_):
        pass

    def _stream(self, events):
        named = [(f"event: {event['type']}\n" if "type" in event else "", json.dumps(event)) for event in events]
        self._send("text/event-stream", "".join(f"{name}data: {data}\n\n" for name, data in named))

    def _send(self, content_type, text):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


def _anthropic(model, body):
    last_turn = [message for message in body["messages"] if message["role"] == "user"][-1]
    compacts = "</summary>" in _strings(last_turn)
    tools = body.get("tools")
    step = model.next_step(body["messages"], tools, compacts=compacts) if compacts or tools else Step()
    if step.tool:
        block = {"type": "tool_use", "id": f"toolu_{next(model.ids)}", "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": f"<summary>{CLIENTS_OWN_SUMMARY}</summary>" if compacts else step.answer}
    usage = {"input_tokens": step.tokens, "output_tokens": 1}
    message = {"id": f"msg_{next(model.ids)}", "type": "message", "role": "assistant", "model": body["model"]}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if step.tool else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(model, body):
    # In code mode the tools come as an item of the conversation.
    tools = body.get("tools") or [item["tools"] for item in body["input"] if item.get("tools")]
    compacts = not tools or "COMPACTION" in _strings(body["input"][-1])
    step = model.next_step(body["input"], tools, compacts=compacts)
    namespace, _, name = step.tool.rpartition(".")
    call = {"name": name, "call_id": f"call_{next(model.ids)}"} | ({"namespace": namespace} if namespace else {})
    if not step.tool:
        content = [{"type": "output_text", "text": CLIENTS_OWN_SUMMARY if compacts else step.answer}]
        item = {"type": "message", "role": "assistant", "content": content}
    elif isinstance(step.arguments, str):
        item = {"type": "custom_tool_call", "input": step.arguments, **call}
    else:
        item = {"type": "function_call", "arguments": json.dumps(step.arguments), **call}
    usage = {"input_tokens": step.tokens, "output_tokens": 1, "total_tokens": step.tokens + 1}
    response = {"id": f"resp_{next(model.ids)}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {**response, "usage": usage}},
    ]


def _chat_completion(model, body):
    """A request that allows no tool asks for a summary."""
    compacts = not body.get("tools") or body.get("tool_choice") == "none"
    step = model.next_step(body["messages"], body.get("tools"), compacts=compacts)
    function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
    call = {"index": 0, "id": f"call_{next(model.ids)}", "type": "function", "function": function}
    delta = {"tool_calls": [call]} if step.tool else {"content": CLIENTS_OWN_SUMMARY if compacts else step.answer}
    ending = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if step.tool else "stop"}
    usage = {"prompt_tokens": step.tokens, "completion_tokens": 1, "total_tokens": step.tokens + 1}
    chunk = {"id": f"chat_{next(model.ids)}", "object": "chat.completion.chunk", "created": 1, "model": body["model"]}
    return [
        {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
        {**chunk, "choices": [ending], "usage": usage},
    ]


def _gemini(step, text):
    part = {"functionCall": {"name": step.tool, "args": step.arguments}} if step.tool else {"text": text}
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": step.tokens, "totalTokenCount": step.tokens + 1},
    }


def _gemini_aside(model, body):
    """gemini-cli streams the conversation, and asks without streaming for its summaries and small decisions."""
    if "state_snapshot" not in _strings(body["contents"][-1]):
        return _gemini(Step(), "{}")
    step = model.next_step(body["contents"], None, compacts=True)
    return _gemini(step, f"<state_snapshot>{CLIENTS_OWN_SUMMARY}</state_snapshot>")


def _strings(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n".join(filter(None, map(_strings, value)))
    return value if isinstance(value, str) else ""
