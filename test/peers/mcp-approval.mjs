// Meets a call that needs approval, as a client that can open links, with the official TypeScript client of one era.
// Prints the link, answers the request with "MCSTEWARD approve|deny" a moment later unless its user declines, and prints the call's result.
// Usage: mcp-approval.mjs old|new http|stdio approve|deny|decline COMMAND MCSTEWARD DIR
import { execFile } from 'node:child_process'

const [era, way, answer, command, program, dir] = process.argv.slice(2)
const sdk = era === 'new'
  ? { ...await import('@modelcontextprotocol/client'), ...await import('@modelcontextprotocol/client/stdio') }
  : Object.assign({}, ...await Promise.all(['client/index', 'client/streamableHttp', 'client/stdio', 'types'].map(name => import(`@modelcontextprotocol/sdk/${name}.js`))))

const client = new sdk.Client({ name: 'peer', version: '1' }, { capabilities: { elicitation: { url: {} } }, ...era === 'new' && { versionNegotiation: { mode: 'auto' } } })
client.setRequestHandler(era === 'new' ? 'elicitation/create' : sdk.ElicitRequestSchema, ({ params }) => {
  console.log('link', params.url)
  if (answer === 'decline') return { action: 'decline' }
  setTimeout(() => execFile(program, [answer, params.message.match(/\d+/)[0], '--dir', dir]), 100)
  return { action: 'accept' }
})
await client.connect(way === 'http'
  ? new sdk.StreamableHTTPClientTransport(new URL(process.env.MCP_URL), { requestInit: { headers: { Authorization: `Bearer ${process.env.MCP_TOKEN}` } } })
  : new sdk.StdioClientTransport({ command: program, args: ['stdio', '--dir', dir] }))
const { isError, content } = await client.callTool({ name: 'server_command', arguments: { command } })
console.log(isError ? 'failed:' : 'done:', content[0].text)
await client.close()
