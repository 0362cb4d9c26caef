// With the setting `mask_old_results`, a compaction keeps every message and masks old tool results, if that frees
// enough room. `sidecar` decides. Whenever it names no result, or anything fails, the usual compaction runs.
const LONGEST_ARGUMENT = 300

export function register(on) {
  on('session.compact', async ($, e, next) => {
    let stubs = {}
    try {
      // Instructions are for a summary, so whoever gave them wants one.
      if (!e.instructions) {
        const key = { session_id: await $.session.id(), agent_id: e.agentId, cwd: await $.session.cwd() }
        const stdin = JSON.stringify({ hook_event_name: 'MaskResults', is_compacting: true, ...key, ...described(e.messages) })
        const { stdout } = await $.process.run(['sidecar', 'hook', 'claude', '--plugin'], { stdin, timeoutMs: 10000 })
        stubs = JSON.parse(stdout).stubs ?? {}
      }
    } catch {}
    if (!Object.keys(stubs).length) return next(e)
    if (e.trigger === 'precompute') return { skip: 'Old tool results will be masked instead.' }
    return { messages: e.messages.map(message => masked(message, stubs)) }
  })
}

function described(messages) {
  const calls = new Map()
  const results = []
  let round = 0
  let isAnswered = false
  let otherSize = 0
  for (const message of messages) {
    otherSize += message.text.length
    for (const call of message.toolUses) {
      // The calls of one reply may be in messages of their own.
      if (isAnswered) round += 1
      isAnswered = false
      calls.set(call.tool_use_id, { ...call, round })
      otherSize += JSON.stringify(call.input).length
    }
    for (const result of message.toolResults ?? []) {
      const call = calls.get(result.tool_use_id)
      const strings = Object.entries(call?.input ?? {}).filter(([, value]) => typeof value === 'string')
      isAnswered = true
      results.push({
        id: result.tool_use_id,
        round: call?.round,
        tool_use_id: result.tool_use_id,
        tool_name: call?.tool,
        tool_input: Object.fromEntries(strings.map(([name, value]) => [name, value.slice(0, LONGEST_ARGUMENT)])),
        size: result.text.length,
        failed: result.isError,
        // A changed message is built anew from its text, which would lose whatever else is in it.
        keep: message.text !== '' || message.toolResults.length > 1,
      })
    }
  }
  return { results, other_size: otherSize }
}

function masked(message, stubs) {
  const [{ tool_use_id, isError } = {}] = message.toolResults ?? []
  if (!stubs[tool_use_id]) return message
  return { role: message.role, text: '', toolUses: [], toolResults: [{ tool_use_id, isError, text: stubs[tool_use_id] }] }
}
