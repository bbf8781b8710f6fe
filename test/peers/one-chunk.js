// Gives minecraft-protocol's server one chunk to stand on, chat, and the console's "stop".
'use strict'
const readline = require('readline')
const { Vec3 } = require('vec3')

function floor (data, version) {
  const Chunk = require('prismarine-chunk')(version)
  const chunk = new Chunk({ minY: -64, worldHeight: 384 })
  chunk.setBlockStateId(new Vec3(8, 63, 8), data.blocksByName.stone.defaultState)
  const heightmaps = data.version['>=']('1.21.5') ? [] : { type: 'compound', name: '', value: {} }
  return { x: 0, z: 0, heightmaps, chunkData: chunk.dump(), blockEntities: [], ...chunk.dumpLight() }
}

module.exports = function serve (options) {
  const data = require('minecraft-data')(options.version)
  const server = require('minecraft-protocol').createServer({ host: '127.0.0.1', ...options })
  server.on('playerJoin', client => {
    console.log(`${client.username} joined as ${client.uuid}`)
    client.on('chat_message', ({ message }) => {
      const line = `<${client.username}> ${message}`
      console.log(line)
      client.write('system_chat', { content: { type: 'string', value: line }, isActionBar: false })
    })
    client.write('login', { ...data.loginPacket, entityId: 1, enforcesSecureChat: false })
    client.write('map_chunk', floor(data, options.version))
    client.write('position', { teleportId: 1, x: 8.5, y: 64, z: 8.5, dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0, flags: { _value: 0 } })
  })
  readline.createInterface({ input: process.stdin }).on('line', line => line === 'stop' && process.exit(0))
  return server
}
