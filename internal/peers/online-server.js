// minecraft-protocol's server in online mode, on loopback, with one chunk to stand on.
// Usage: online-server.js PORT VERSION [lan]
// It checks logins at the loopback session host in JDK_JAVA_OPTIONS. With "lan" it
// admits whoever completes the encryption, as a world opened to LAN does.
'use strict'
const readline = require('readline')
const yggdrasil = require('yggdrasil')
const { Vec3 } = require('vec3')

const [port, version, lan] = process.argv.slice(2)
const host = /session\.host=(http:\/\/127\.0\.0\.1:\d+)/.exec(process.env.JDK_JAVA_OPTIONS ?? '')?.[1]
if (!lan && !host) throw new Error('no session host on loopback')

// The peer has no option for this, and would otherwise ask Mojang.
const sessionServer = yggdrasil.server
const admitAnyone = { hasJoined: (name, _id, _secret, _key, done) => done(null, { id: 'a'.repeat(32), name }) }
yggdrasil.server = () => lan ? admitAnyone : sessionServer({ host })

const data = require('minecraft-data')(version)
const Chunk = require('prismarine-chunk')(version)

function floor () {
  const chunk = new Chunk({ minY: -64, worldHeight: 384 })
  chunk.setBlockStateId(new Vec3(8, 63, 8), data.blocksByName.stone.defaultState)
  const heightmaps = data.version['>=']('1.21.5') ? [] : { type: 'compound', name: '', value: {} }
  return { x: 0, z: 0, heightmaps, chunkData: chunk.dump(), blockEntities: [], ...chunk.dumpLight() }
}

const server = require('minecraft-protocol').createServer({ host: '127.0.0.1', port: Number(port), version, 'online-mode': true })
server.on('listening', () => console.log('listening'))
server.on('playerJoin', client => {
  console.log(`${client.username} joined as ${client.uuid}`)
  client.on('chat_message', ({ message }) => {
    const line = `<${client.username}> ${message}`
    console.log(line)
    client.write('system_chat', { content: { type: 'string', value: line }, isActionBar: false })
  })
  client.write('login', { ...data.loginPacket, entityId: 1, enforcesSecureChat: false })
  client.write('map_chunk', floor())
  client.write('position', { teleportId: 1, x: 8.5, y: 64, z: 8.5, dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0, flags: { _value: 0 } })
})
readline.createInterface({ input: process.stdin }).on('line', line => line === 'stop' && process.exit(0))
