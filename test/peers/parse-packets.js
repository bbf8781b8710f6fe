// Parses packets with minecraft-protocol and writes them back.
// stdin: [{Protocol, Phase, FromServer, Packet}]; stdout: [{Seen, Left, Rewritten} | {Error}].
'use strict'
const fs = require('fs')
const { createDeserializer } = require('minecraft-protocol')
const { versionOf } = require('./versions')

const states = ['handshaking', 'status', 'login', 'configuration', 'play']
const asText = (_, value) => typeof value === 'bigint' ? value.toString() : value

function examine ({ Protocol, Phase, FromServer, Packet }) {
  const { proto } = createDeserializer({ state: states[Phase], isServer: !FromServer, version: versionOf(Protocol) })
  const bytes = Buffer.from(Packet, 'base64')
  try {
    const { data, metadata } = proto.parsePacketBuffer('packet', bytes)
    // Zeroed, because the peer steps over the zero that begins an inline registry entry.
    const rewritten = Buffer.alloc(proto.sizeOf(data, 'packet'))
    proto.write(data, rewritten, 0, 'packet')
    return { Seen: JSON.stringify(data, asText), Left: bytes.length - metadata.size, Rewritten: rewritten.toString('base64') }
  } catch (error) {
    return { Error: error.message }
  }
}

process.stdout.write(JSON.stringify(JSON.parse(fs.readFileSync(0)).map(examine)))
