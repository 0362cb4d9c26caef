"""Transcripts written as the clients write them, a record at a time."""

import json
from itertools import count
from pathlib import Path


class Transcript:
    def __init__(self, path, root):
        self.path, self.root, self._numbers = Path(path), str(root), count(1)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()

    def write(self, **fields):
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"timestamp": "2026-01-01T10:00:00Z", **fields}) + "\n")

    def new_id(self):
        return f"{self.path.stem}-{next(self._numbers)}"


class ClaudeTranscript(Transcript):
    tip = None
    """The record that the next one follows. Setting it back is a rewind."""

    def add(self, kind, content, **fields):
        parent, self.tip = self.tip, self.new_id()
        self.write(type=kind, uuid=self.tip, parentUuid=parent, cwd=self.root, message={"content": content}, **fields)

    def prompt(self, text):
        self.add("user", text)

    def say(self, text):
        self.add("assistant", [{"type": "text", "text": text}])

    def begin(self, name, **arguments):
        call = self.new_id()
        self.add("assistant", [{"type": "tool_use", "id": call, "name": name, "input": arguments}])
        return call

    def finish(self, call, shown="", failed=False, **response):
        result = {"type": "tool_result", "tool_use_id": call, "content": shown, "is_error": failed}
        self.add("user", [result], toolUseResult=response)
        return call

    def read(self, path):
        return self.finish(self.begin("Read", file_path=f"{self.root}/{path}"))

    def edit(self, path, old, new, original=None):
        """Without `original`, it changes the file too."""
        file = Path(self.root, path)
        if original is None:
            original = file.read_text("utf-8")
            file.write_text(original.replace(old, new), "utf-8", newline="")
        call = self.begin("Edit", file_path=str(file), old_string=old, new_string=new)
        return self.finish(call, originalFile=original)

    def run(self, command, error=""):
        return self.finish(self.begin("Bash", command=command), error and f"Exit code 1\n{error}", bool(error))

    def compact(self, summary="Summary"):
        self.add("user", summary, isCompactSummary=True)


class GeminiTranscript(Transcript):
    def prompt(self, text):
        self.write(id=(message := self.new_id()), type="user", content=[{"text": text}])
        return message

    def call(self, name, output="", **arguments):
        message, call = self.new_id(), {"id": self.new_id(), "name": name, "args": arguments}
        result = [{"functionResponse": {"response": {"output": output}}}]
        for state in ({"status": "scheduled"}, *[{"status": "success", "result": result}] * 2):
            self.write(id=message, type="gemini", content="", toolCalls=[call | state])

    def compact(self, summary, *kept_prompts):
        self.prompt(summary)
        self.write(id=self.new_id(), type="gemini", content=[{"text": "Got it. Thanks for the additional context!"}])
        for text in kept_prompts:
            self.prompt(text)
        self.write(**{"$patch": {"removeIds": []}})


class CodexTranscript(Transcript):
    def prompt(self, text):
        self.write(type="turn_context", payload={"cwd": self.root})
        item = {"type": "UserMessage", "id": self.new_id(), "content": [{"type": "text", "text": text}]}
        self.write(type="event_msg", payload={"type": "item_completed", "item": item})

    def run(self, command, exit_code):
        call = {"call_id": self.new_id(), "name": "exec_command", "arguments": json.dumps({"cmd": command})}
        self.write(type="response_item", payload=call | {"type": "function_call"})
        output = f"Wall time: 0 seconds\nProcess exited with code {exit_code}\nOutput:\n"
        self.write(type="response_item", payload=call | {"type": "function_call_output", "output": output})
        return call["call_id"]


class CopilotTranscript(Transcript):
    def __init__(self, root, session_id="s1"):
        super().__init__(Path.home() / ".copilot/session-state" / session_id / "events.jsonl", root)
        self.add(
            "session.start", sessionId=session_id, copilotVersion="1", context={"cwd": self.root, "branch": "main"}
        )

    def add(self, kind, agent="", **data):
        self.write(type=kind, id=self.new_id(), data=data, **({"agentId": agent} if agent else {}))

    def prompt(self, text, **fields):
        self.add("user.message", content=text, transformedContent=f"<current_datetime/>{text}", **fields)

    def say(self, text, agent=""):
        self.add("assistant.message", agent, content=text, toolRequests=[])

    def tool(self, name, arguments, shown="", agent="", success=True):
        call = self.new_id()
        self.add("assistant.message", agent, content="", toolRequests=[{"toolCallId": call, "name": name}])
        self.add("tool.execution_start", agent, toolCallId=call, toolName=name, arguments=arguments)
        self.add("tool.execution_complete", agent, toolCallId=call, success=success, result={"content": shown})


def opencode_message(role, *parts, **info):
    return {"info": {"role": role, "sessionID": "ses_1", **info}, "parts": list(parts)}


def opencode_call(tool, arguments, output="", status="completed", **metadata):
    state = {"status": status, "input": arguments, "output": output, "metadata": metadata}
    return {"type": "tool", "tool": tool, "callID": "call_0", "state": state}
