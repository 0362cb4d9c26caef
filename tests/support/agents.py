"""Scripted agents. Each really reads, edits and runs, and sends the hook what its client would, where it is registered.

Every action returns the text that the model was given, which is empty when the hook said nothing.
"""

import json
import re
import time
from itertools import count
from pathlib import Path

from sidecar.clients.table import hook_adapter
from sidecar.hook.process import HookRun
from sidecar.state.logs import log_path
from store.sessions.events import SessionKey
from store.sessions.storage.journal import Journal
from tests.support.systems import bash

_numbers = count(1)


def let_the_clock_tick(folder):
    """Returns once a file written now would be dated clearly later than any written before."""
    probe, passed = Path(folder, ".tick"), time.time() + 0.03
    probe.touch()
    while probe.stat().st_mtime < passed:
        time.sleep(0.005)
        probe.touch()
    probe.unlink()


class Agent:
    client = ""

    def __init__(self, project, session_id="s1", agent_id="", cwd=None):
        self.project, self.key, self.cwd = project, SessionKey(session_id, agent_id), str(cwd or project.root)

    def payload(self, event, **fields):
        marked = {"agent_id": self.key.agent_id} if self.key.agent_id else {}
        return {"session_id": self.key.session_id, "cwd": self.cwd, "hook_event_name": event, **marked, **fields}

    def send(self, event, **fields):
        hooks = [hook for hook in hook_adapter(self.client).HOOKS if hook.event == event]
        if not any(re.search(hook.matcher, fields.get("tool_name", "")) for hook in hooks):
            return ""
        output = self.deliver(self.payload(event, **fields))
        return output.get("additionalContext") or output.get("llm_request", "")

    def deliver(self, payload, installation=""):
        return self.respond(payload, installation).get("hookSpecificOutput", {})

    def respond(self, payload, installation=""):
        """The hook's whole output."""
        output = HookRun(time.time()).respond(self.client, json.dumps(payload).encode, installation)
        log = Path(log_path(self.project.home))
        assert not (log.exists() and "Traceback" in log.read_text("utf-8")), log.read_text("utf-8").replace("\\n", "\n")
        return json.loads(output) if output else {}

    def stop(self, answer="Done.", continued=False):
        """Ends the turn. Returns the text that continues it, and the line that the user is shown."""
        event, field, decision = self.stopping
        assert event in [hook.event for hook in hook_adapter(self.client).HOOKS]
        output = self.respond(self.payload(event, stop_hook_active=continued, **{field: answer}))
        if decision:
            told = output["reason"] if output.get("decision") == decision else ""
        else:
            told = output.get("hookSpecificOutput", {}).get("additionalContext", "")
        return told, output.get("systemMessage", "")

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def end(self):
        return self.send("SessionEnd", reason="other")

    def compact(self):
        return self.start("compact")

    def events(self, *kinds):
        with Journal(self.project) as journal:
            found = [event for entry in journal.entries(self.key) for event in entry.events]
        return [event for event in found if not kinds or isinstance(event, kinds)]

    def session(self):
        with Journal(self.project) as journal:
            return journal.session(self.key)

    def _replace(self, path, old, new):
        file = Path(self.cwd, path)
        original = file.read_bytes().decode()
        assert old in original
        file.write_bytes(original.replace(old, new).encode())
        return str(file), original.replace("\r\n", "\n")

    def _write(self, path, content):
        file = Path(self.cwd, path)
        original = file.read_text("utf-8") if file.exists() else None
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode())
        return str(file), original

    def _shell(self, command):
        return bash(command, self.cwd)


class Claude(Agent):
    client = "claude"
    stopping = ("Stop", "last_assistant_message", "")

    def prompt(self, text):
        return self.send("UserPromptSubmit", prompt=text, prompt_id=f"prompt-{next(_numbers)}")

    def tool(self, name, arguments, event="PostToolUse", **fields):
        fields.setdefault("tool_use_id", f"toolu_{next(_numbers)}")
        return self.send(event, tool_name=name, tool_input=arguments, **fields)

    def read(self, path, start=1, end=None):
        total = Path(self.cwd, path).read_bytes().count(b"\n") + 1
        shown = {"startLine": start, "numLines": (end or total) - start + 1, "totalLines": total}
        return self.tool("Read", {"file_path": str(Path(self.cwd, path))}, tool_response={"file": shown})

    def edit(self, path, old, new):
        file, original = self._replace(path, old, new)
        arguments = {"file_path": file, "old_string": old, "new_string": new}
        return self.tool("Edit", arguments, tool_response={"originalFile": original})

    def write(self, path, content):
        file, original = self._write(path, content)
        response = {"type": "create" if original is None else "update", "originalFile": original}
        return self.tool("Write", {"file_path": file, "content": content}, tool_response=response)

    def run(self, command):
        began = time.time()
        done = self._shell(command)
        fields = {"duration_ms": round(1000 * (time.time() - began))}
        if done.returncode:
            fields |= {"event": "PostToolUseFailure", "error": f"Exit code {done.returncode}\n{done.stdout}"}
        else:
            fields |= {"tool_response": {"stdout": done.stdout, "stderr": "", "interrupted": False}}
        return self.tool("Bash", {"command": command}, **fields)

    def announce(self, tool, **arguments):
        """The hook before one of our tools. Returns the `_meta` that the client then sends the server."""
        call_id = f"toolu_{next(_numbers)}"
        self.tool(f"mcp__sidecar__{tool}", arguments, event="PreToolUse", tool_use_id=call_id)
        return {"claudecode/toolUseId": call_id}


class Codex(Claude):
    client = "codex"
    stopping = ("Stop", "last_assistant_message", "block")

    def read(self, path):
        return self.run(f"cat '{path}'")

    def edit(self, path, old, new):
        self._replace(path, old, new)
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n"
        return self.tool("apply_patch", {"command": patch}, tool_response="Exit code: 0\nOutput:\nSuccess.\n")

    def run(self, command):
        call_id = f"call_{next(_numbers)}"
        self.tool("Bash", {"command": command}, event="PreToolUse", tool_use_id=call_id)
        return self.tool("Bash", {"command": command}, tool_response=self._shell(command).stdout, tool_use_id=call_id)


class Copilot(Agent):
    client = "copilot"

    def payload(self, event, **fields):
        parent = {"session_id": self.key.agent_id, "parent_agent_id": self.key.session_id} if self.key.agent_id else {}
        return super().payload(event, timestamp=f"moment-{next(_numbers)}", **fields) | parent

    def send(self, event, **fields):
        hooks = [hook for hook in hook_adapter(self.client).HOOKS if hook.event == event]
        if not any(re.fullmatch(hook.matcher or ".*", fields.get("tool_name", "")) for hook in hooks):
            return ""
        return self.respond(self.payload(event, **fields)).get("additionalContext", "")

    def stop(self, continued=False):
        """Ends the turn, of whose last message the hook is not told."""
        output = self.respond(self.payload("Stop", stop_reason="end_turn", stop_hook_active=continued))
        return output.get("reason", ""), output.get("message", "")

    def prompt(self, text):
        return self.send("UserPromptSubmit", prompt=text)

    def tool(self, name, arguments, shown=""):
        result = {"result_type": "success", "text_result_for_llm": shown}
        return self.send("PostToolUse", tool_name=name, tool_input=arguments, tool_result=result)

    def read(self, path):
        return self.tool("Read", {"path": str(Path(self.cwd, path))})

    def edit(self, path, old, new):
        return self.tool("Edit", {"path": self._replace(path, old, new)[0], "old_str": old, "new_str": new})

    def run(self, command):
        self.send("PreToolUse", tool_name="Bash", tool_input={"command": command})
        done = self._shell(command)
        status = f"<shellId: {next(_numbers)} completed with exit code {done.returncode}>"
        return self.tool("Bash", {"command": command}, f"{done.stdout}\n{status}")

    def compact(self):
        return self.send("PreCompact", trigger="auto")


class Gemini(Agent):
    client = "gemini"
    stopping = ("AfterAgent", "prompt_response", "deny")

    def payload(self, event, **fields):
        return super().payload(event, timestamp=f"moment-{next(_numbers)}", **fields)

    def prompt(self, text):
        return self.send("BeforeAgent", prompt=text)

    def tool(self, name, arguments, content="", shown=""):
        response = {"llmContent": content, "returnDisplay": shown}
        return self.send("AfterTool", tool_name=name, tool_input=arguments, tool_response=response)

    def read(self, path):
        return self.tool("read_file", {"file_path": path})

    def edit(self, path, old, new):
        file, original = self._replace(path, old, new)
        return self.tool("replace", {"file_path": path}, shown={"filePath": file, "originalContent": original})

    def run(self, command):
        self.send("BeforeTool", tool_name="run_shell_command", tool_input={"command": command})
        done = self._shell(command)
        code = f"\nExit Code: {done.returncode}" if done.returncode else ""
        content = f"<untrusted_context>\nOutput: {done.stdout}{code}\nProcess Group PGID: 7\n</untrusted_context>"
        return self.tool("run_shell_command", {"command": command}, content)

    def announce(self, tool, **arguments):
        context = {"server_name": "sidecar", "tool_name": tool}
        self.send("BeforeTool", tool_name=f"mcp_sidecar_{tool}", tool_input=arguments, mcp_context=context)

    def request(self, *texts):
        """A model request whose messages alternate from the user's. Returns what was added to them."""
        messages = [{"role": ("user", "model")[at % 2], "content": text} for at, text in enumerate(texts)]
        rewritten = self.send("BeforeModel", llm_request={"model": "m", "messages": messages, "config": {}})
        pairs = zip(messages, rewritten["messages"], strict=True) if rewritten else ()
        return "".join(after["content"].removeprefix(before["content"]) for before, after in pairs)

    def compact(self):
        summary = f"<state_snapshot>Summary {next(_numbers)}</state_snapshot>"
        return self.request(summary, "Got it. Thanks for the additional context!")
