// Session Sidecar's plugin for OpenCode. `sidecar install opencode` writes this file, and overwrites changes to it.
// It passes what happens to `sidecar hook opencode`, and the replies back. Without that program it does nothing.
import { execFile, execFileSync } from "node:child_process"
import { readFileSync, statSync } from "node:fs"
import { resolve, sep } from "node:path"
import { isMainThread } from "node:worker_threads"

const SETUP = {}

const COMMAND = [SETUP.program[0], [...SETUP.program.slice(1), "hook", "opencode"]]
const LARGEST_ORIGINAL = 2 ** 21
const LONGEST_ARGUMENT = 300
const SUBCOMMAND = process.argv.find((word, at, all) => at > 1 && word[0] !== "-" && all[at - 1] !== "--log-level")
const IS_HEADLESS = SUBCOMMAND === "run"
// Whether the client outlives a turn. Its terminal interface, which does, runs plugins in a worker.
const STAYS_UP = !isMainThread || SUBCOMMAND === "serve" || SUBCOMMAND === "web"

export const SessionSidecar = async ({ client, directory, worktree }) => {
  // The user's copy of this file and a project's may both be loaded.
  const served = (globalThis[Symbol.for("session-sidecar")] ??= new WeakSet())
  if (served.has(client)) return {}
  served.add(client)

  const sessions = new Map()
  const root = worktree && worktree !== "/" ? worktree : directory
  const options = { timeout: SETUP.timeout, killSignal: "SIGKILL", windowsHide: true, maxBuffer: 2 ** 26 }

  const payload = (session, event, fields) =>
    JSON.stringify({ hook_event_name: event, ...session.key, cwd: directory, ...fields })

  const hook = (session, event, fields) =>
    new Promise((done) => {
      const child = execFile(...COMMAND, options, (error, output) => done(error ? "" : output))
      child.stdin.on("error", ignore).end(payload(session, event, fields))
    }).then(understood).catch(() => ({}))

  const blockingHook = (session, event, fields) =>
    understood(execFileSync(...COMMAND, { ...options, input: payload(session, event, fields), stdio: "pipe" }))

  function understood(output) {
    const reply = JSON.parse(output)
    if (reply.systemMessage) show(reply.systemMessage)
    return { text: reply.hookSpecificOutput?.additionalContext, stubs: reply.stubs }
  }

  function show(message) {
    if (IS_HEADLESS) console.error(message) // That command has no screen for a toast.
    else client.tui.showToast({ body: { message, variant: "warning", duration: 15000 } }).catch(ignore)
  }

  // A subagent has a session of its own, which is journalled under the one that the user began.
  function remember(info, source, parent = sessions.get(info.parentID)) {
    const top = parent?.key.session_id ?? info.parentID
    const key = top ? { session_id: top, agent_id: info.id } : { session_id: info.id }
    const session = { id: info.id, key, source, calls: new Map(), prompts: new Map(), stubs: {}, offered: 0 }
    if (!sessions.has(info.id)) sessions.set(info.id, session)
    return sessions.get(info.id)
  }

  async function sessionOf(id) {
    if (sessions.has(id)) return sessions.get(id)
    const { data } = await client.session.get({ path: { id }, signal: AbortSignal.timeout(SETUP.timeout) })
    return remember(data, "resume", data.parentID && (await sessionOf(data.parentID)))
  }

  async function prompted({ sessionID }, { message, parts }) {
    const session = await sessionOf(sessionID)
    const typed = parts.filter((part) => part.type === "text" && !part.synthetic && !part.ignored)
    const prompt = session.command ?? typed.map((part) => part.text).join("\n")
    if (!prompt || prompt === session.continuation) return
    const { source, undone, check } = session
    Object.assign(session, { source: null, undone: null, command: null, continuation: null, check: null })
    Object.assign(session, { message, keepsResults: false })
    session.prompts.set(message.id, message.time.created)
    const overtaken = await check
    await session.recovery?.reply
    if (undone && undone < session.recovery?.since) session.recovery = null // The compaction was undone too.
    if (undone) await hook(session, "Rewind", { since: undone / 1000 })
    const start = source && (await hook(session, session.key.agent_id ? "SubagentStart" : "SessionStart", { source }))
    const { text } = await hook(session, "UserPromptSubmit", { prompt, prompt_id: message.id })
    // Stored parts are sorted by id. The recovery text knows only the earlier prompts, so it goes before this one.
    if (start?.text) parts.unshift(ourPart(message, parts[0].id.slice(0, -1), start.text))
    for (const told of [!undone && overtaken?.text, text].filter(Boolean)) {
      parts.push(ourPart(message, `${parts.at(-1).id}z`, told))
    }
  }

  async function beforeTool({ tool, sessionID, callID }, { args }) {
    const session = await sessionOf(sessionID)
    if (isWanted("PreToolUse", tool)) {
      await hook(session, "PreToolUse", { tool_name: tool, tool_input: args, tool_use_id: callID })
    }
    if (isWanted("PostToolUse", tool)) {
      const original = tool === "edit" || tool === "write" ? textOf(resolve(directory, args.filePath), root) : undefined
      session.calls.set(callID, { began: Date.now(), original })
    }
  }

  async function afterTool({ tool, sessionID, callID, args }, result) {
    if (!isWanted("PostToolUse", tool)) return
    const session = await sessionOf(sessionID)
    const { began, original } = session.calls.get(callID) ?? {}
    session.calls.delete(callID)
    const { text } = await hook(session, "PostToolUse", {
      tool_name: tool,
      tool_input: args,
      tool_use_id: callID,
      tool_response: { output: result.output, metadata: result.metadata, original },
      duration_ms: began && Date.now() - began,
    })
    if (text && result.content) result.content.push({ type: "text", text })
    else if (text) result.output += `\n\n${text}`
  }

  async function beforeCompaction({ sessionID }, { context }) {
    const session = await sessionOf(sessionID)
    session.isSummarising = true
    const { text } = await hook(session, "PreCompact")
    if (text) context.push(text)
  }

  // What is changed here is sent once and never stored, so it is changed again for every request.
  async function beforeRequest(_, { messages }) {
    const session = await sessionOf(messages.at(-1).info.sessionID)
    if (session.isSummarising) return
    const prompts = messages.filter(({ info }) => info.role === "user")
    for (const { info } of prompts) session.prompts.set(info.id, info.time.created)
    await restore(session.recovery, prompts)
    await mask(session, messages)
  }

  async function restore(recovery, prompts) {
    const { text } = (await recovery?.reply) ?? {}
    if (!text) return
    // The client keeps the last turns beside its summary, and what we said in them is out of date.
    for (const message of prompts.filter(({ info }) => info.time.created < recovery.since)) {
      message.parts = message.parts.filter((part) => !part.metadata?.sidecar)
    }
    const bearer = prompts.find(({ info }) => info.id === recovery.bearer) ?? prompts.at(-1)
    recovery.bearer = bearer.info.id
    bearer.parts = [ourPart(bearer.info, "prt_recovery", text), ...bearer.parts]
  }

  async function mask(session, messages) {
    const rounds = messages.map(({ parts }) => parts.filter(isResult)).filter((parts) => parts.length)
    const latest = rounds.at(-1)?.at(-1).id
    if (latest && latest !== session.offered && !session.keepsResults) {
      const { stubs } = await hook(session, "MaskResults", {
        results: rounds.flatMap((parts, round) => parts.map((part) => described(part, round, session.stubs))),
        other_size: messages.flatMap(({ parts }) => parts).reduce((sum, part) => sum + sizeBesideResult(part), 0),
      })
      // No reply means that masking is off, which is worth asking again only at the next prompt.
      Object.assign(session, { offered: latest, keepsResults: !stubs, stubs: { ...session.stubs, ...stubs } })
    }
    for (const part of rounds.flat().filter(({ id }) => session.stubs[id])) {
      part.state = { ...part.state, output: session.stubs[part.id], attachments: [] }
    }
  }

  // The client does not wait for an event's handler, and `opencode run` exits when its session is idle. So there this
  // one blocks, and the prompt that continues the turn joins the loop that is still running.
  async function endTurn(session) {
    const { id, words } = session.step
    const fields = { turn_id: id, last_assistant_message: words.join("\n"), stop_hook_active: !!session.continuation }
    session.isContinuing = false
    const check = (session.check = (STAYS_UP ? hook : blockingHook)(session, "Stop", fields))
    const { text } = await check
    if (session.check !== check) return // The session has ended, or the user's next prompt takes the text along.
    session.check = null
    if (!text) return
    const { agent, model, system } = session.message
    const prompt = (parts) =>
      client.session.prompt({ path: { id: session.id }, body: { agent, model, variant: model.variant, system, parts } })
    Object.assign(session, { continuation: text, isContinuing: true })
    const { data } = await prompt([{ type: "text", text }])
    if (data.info.id === id) await prompt([]) // It joined the loop as that was ending, and has not been answered.
  }

  function partUpdated(session, part) {
    if (part.type === "step-start") session.step = { id: part.messageID, words: [] }
    if (part.messageID !== session.step?.id || part.messageID === session.summary?.id) return
    if (part.type === "text" && part.time?.end) session.step.words.push(part.text)
    if (part.type === "tool") session.step.hasCalls = true
    if (part.state?.status === "error") session.calls.delete(part.callID) // No hook follows a call that failed.
    const isLast = part.type === "step-finish" && part.reason === "stop" && !session.step.hasCalls
    if (isLast && session.message && !session.key.agent_id) return endTurn(session)
  }

  function happened({ event: { type, properties } }) {
    const { info, part, messageID, sessionID = part?.sessionID ?? info?.sessionID ?? info?.id } = properties
    if (type === "session.created") return remember(info, /\(fork #\d+\)$/.test(info.title) ? "fork" : "startup")
    const session = sessions.get(sessionID)
    if (!session) return
    if (type === "message.part.updated") return partUpdated(session, part)
    if (type === "session.deleted") return end(session)
    if (type === "session.idle") session.isSummarising = false
    if (type === "message.updated" && info.summary === true) {
      Object.assign(session, { summary: info, isSummarising: false })
    }
    if (type === "message.removed" && session.prompts.has(messageID)) {
      session.undone = Math.min(session.undone ?? Infinity, session.prompts.get(messageID))
    }
    if (type === "session.compacted") {
      const reply = hook(session, "SessionStart", { source: "compact" })
      Object.assign(session, { source: null, recovery: { reply, since: session.summary?.time.created } })
    }
  }

  async function end(session) {
    const { check } = session
    session.check = null
    sessions.delete(session.id)
    await check
    await session.recovery?.reply
    // The continuation came too late for `opencode run`, so the user is shown what the agent was to be told.
    if (IS_HEADLESS && session.isContinuing) await hook(session, "Stop", { stop_hook_active: true })
    if (session.message && !session.key.agent_id) await hook(session, "SessionEnd")
  }

  return harmless({
    event: happened,
    "chat.message": prompted,
    // The prompt that follows is the command's template, which the user did not type.
    "command.execute.before": async (input) => {
      const session = await sessionOf(input.sessionID)
      session.command = `/${input.command} ${input.arguments}`.trim()
    },
    "tool.execute.before": beforeTool,
    "tool.execute.after": afterTool,
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = (await sessionOf(sessionID)).key.session_id
    },
    "experimental.session.compacting": beforeCompaction,
    "experimental.chat.messages.transform": beforeRequest,
    dispose: () => Promise.all([...sessions.values()].map(end)),
  })
}

// An exception in a handler would fail the agent's tool call or request.
function harmless(handlers) {
  const guarded = (handler) => async (...given) => {
    try {
      await handler(...given)
    } catch {}
  }
  return Object.fromEntries(Object.entries(handlers).map(([name, handler]) => [name, guarded(handler)]))
}

function ignore() {}

function isWanted(event, tool) {
  return new RegExp(SETUP.tools[event]).test(tool)
}

function ourPart({ sessionID, id: messageID }, id, text) {
  return { id, sessionID, messageID, type: "text", text, synthetic: true, metadata: { sidecar: true } }
}

function textOf(path, root) {
  try {
    const status = path.startsWith(root + sep) && statSync(path)
    return status && status.isFile() && status.size <= LARGEST_ORIGINAL ? readFileSync(path, "utf8") : undefined
  } catch {}
}

function isResult(part) {
  return part.type === "tool" && part.state.status === "completed" && !part.state.time.compacted
}

function described({ id, callID, tool, state }, round, stubs) {
  const strings = Object.entries(state.input).filter(([, value]) => typeof value === "string")
  return {
    id,
    round,
    tool_use_id: callID,
    tool_name: tool,
    tool_input: Object.fromEntries(strings.map(([name, value]) => [name, value.slice(0, LONGEST_ARGUMENT)])),
    size: (stubs[id] ?? state.output).length,
    failed: !!state.metadata?.exit,
    // A read may bring in a folder's AGENTS.md, which the client sends only once.
    keep: id in stubs || !!state.metadata?.loaded?.length,
  }
}

function sizeBesideResult(part) {
  return (part.text ?? JSON.stringify(part.state?.input) ?? "").length
}
