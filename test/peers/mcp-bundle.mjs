// Starts an unpacked .mcpb as Claude Desktop would, by its manifest, and prints what a tool answers.
// Usage: mcp-bundle.mjs FOLDER CA_FILE
import { readFileSync } from 'node:fs'
import { join, sep } from 'node:path'
import { getMcpConfigForManifest } from '@anthropic-ai/mcpb'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'

const [extensionPath, ca] = process.argv.slice(2)
const launch = await getMcpConfigForManifest({
  manifest: JSON.parse(readFileSync(join(extensionPath, 'manifest.json'))),
  extensionPath,
  systemDirs: {},
  pathSeparator: sep,
  userConfig: { url: process.env.MCP_URL, token: process.env.MCP_TOKEN, ca }
})
const client = new Client({ name: 'peer', version: '1' })
await client.connect(new StdioClientTransport(launch))
console.log((await client.callTool({ name: 'fs_list', arguments: {} })).content[0].text)
await client.close()
