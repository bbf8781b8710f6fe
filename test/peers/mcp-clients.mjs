// Drives an endpoint with the official TypeScript client of one MCP era, over one transport.
// Usage: mcp-clients.mjs old|new http|sse|oauth|stdio [COMMAND...]
// MCP_URL and MCP_TOKEN name the endpoint. With oauth, the token is pasted into the consent form,
// and MCP_CLIENT_URL, if set, is the client's metadata document.
import assert from 'node:assert/strict'

const [era, way, command, ...args] = process.argv.slice(2)
const url = new URL(process.env.MCP_URL)
const token = process.env.MCP_TOKEN

const sdk = era === 'new'
  ? { ...await import('@modelcontextprotocol/client'), ...await import('@modelcontextprotocol/client/stdio') }
  : Object.assign({}, ...await Promise.all(['client/index', 'client/streamableHttp', 'client/sse', 'client/stdio', 'client/auth', 'types']
    .map(name => import(`@modelcontextprotocol/sdk/${name}.js`))))

const newClient = () => new sdk.Client({ name: 'peer', version: '1' }, era === 'new' && way !== 'sse' ? { versionNegotiation: { mode: 'auto' } } : {})

async function signIn () {
  const kept = {}
  const authProvider = {
    redirectUrl: 'http://127.0.0.1:9/callback',
    clientMetadata: { client_name: 'Peer', redirect_uris: ['http://127.0.0.1:9/callback'], grant_types: ['authorization_code', 'refresh_token'] },
    clientMetadataUrl: process.env.MCP_CLIENT_URL,
    clientInformation: () => kept.client,
    saveClientInformation: client => { kept.client = client },
    tokens: () => kept.tokens,
    saveTokens: tokens => { kept.tokens = tokens },
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: verifier => { kept.verifier = verifier },
    discoveryState: () => kept.discovery,
    saveDiscoveryState: state => { kept.discovery = state },
    redirectToAuthorization: page => { kept.page = page }
  }
  const first = new sdk.StreamableHTTPClientTransport(url, { authProvider })
  await assert.rejects(newClient().connect(first))
  if (process.env.MCP_CLIENT_URL) assert.equal(kept.page.searchParams.get('client_id'), process.env.MCP_CLIENT_URL)
  const answer = await fetch(kept.page, { method: 'POST', body: new URLSearchParams({ token }), redirect: 'manual' })
  const back = new URL(answer.headers.get('location')).searchParams
  await first.finishAuth(era === 'new' ? back : back.get('code'))
  // A spoilt access token makes the client use its refresh token.
  kept.tokens = { ...kept.tokens, access_token: 'expired' }
  return new sdk.StreamableHTTPClientTransport(url, { authProvider })
}

const requestInit = { headers: { Authorization: `Bearer ${token}` } }
const transports = {
  http: () => new sdk.StreamableHTTPClientTransport(url, { requestInit }),
  sse: () => new sdk.SSEClientTransport(new URL('/sse', url), { requestInit }),
  stdio: () => new sdk.StdioClientTransport({ command, args }),
  oauth: signIn
}

const client = newClient()
await client.connect(await transports[way]())
if (era === 'new' && way !== 'sse') assert.equal(client.getNegotiatedProtocolVersion(), '2026-07-28')
assert.match(client.getInstructions(), /quoted-data/)

const { tools } = await client.listTools()
assert.equal(tools.find(tool => tool.name === 'fs_read').annotations.readOnlyHint, true)
const listed = await client.callTool({ name: 'server_command', arguments: { command: 'list' } })
assert.match(listed.content[0].text, /There are \d+ of a max/)
assert.equal((await client.callTool({ name: 'server_command', arguments: { command: 'op Someone' } })).isError, true)
const read = await client.readResource({ uri: 'minecraft-server-mcp://fs/read?path=server.properties' })
assert.match(read.contents[0].text, /server-port/)
const { completion } = await client.complete({
  ref: { type: 'ref/resource', uri: 'minecraft-server-mcp://fs/read{?path}' }, argument: { name: 'path', value: 'server.p' }
})
assert.deepEqual(completion.values, ['server.properties'])
const { prompts } = await client.listPrompts()
assert.ok((await client.getPrompt({ name: prompts[0].name })).messages[0].content.text)

await client.close()
console.log('passed')
