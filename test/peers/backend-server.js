// minecraft-protocol's server as the backend of a proxy, on loopback.
// Usage: backend-server.js PORT VERSION velocity|bungee SECRET
// It turns away whoever lacks the proxy's proof. With "velocity", every connection
// must also begin with HAProxy's header.
'use strict'
const crypto = require('crypto')
const net = require('net')
const serve = require('./one-chunk')

const [port, version, proxy, secret] = process.argv.slice(2)

// Each calls back with the forwarded address and UUID, or with nothing.
const checks = {
  velocity (client, done) {
    client.write('login_plugin_request', { messageId: 5, channel: 'velocity:player_info', data: Buffer.from([4]) })
    client.once('login_plugin_response', ({ messageId, data = Buffer.alloc(0) }) => {
      const info = data.subarray(32)
      const signed = crypto.createHmac('sha256', secret).update(info).digest().equals(data.subarray(0, 32))
      if (messageId !== 5 || !signed) return done()
      const uuidAt = 2 + info[1]
      done(info.toString('utf8', 2, uuidAt), info.toString('hex', uuidAt, uuidAt + 16))
    })
  },
  bungee (client, done) {
    const [, address, uuid, properties = '[]'] = client.serverHost.split('\0')
    if (JSON.parse(properties).some(({ name, value }) => name === 'bungeeguard-token' && value === secret)) done(address, uuid)
    else done()
  }
}

const server = serve({ port: proxy === 'velocity' ? 0 : Number(port), version, 'online-mode': false })
server.on('connection', client => {
  const [admit] = client.listeners('login_start')
  client.removeAllListeners('login_start')
  client.once('login_start', start => checks[proxy](client, (address, uuid) => {
    if (!address) return client.end('This server requires you to connect through its proxy.')
    console.log(`${start.username} was forwarded from ${address} as ${uuid}`)
    admit(start)
  }))
})

server.on('listening', () => {
  if (proxy !== 'velocity') return console.log('listening')
  net.createServer(outer => {
    outer.on('error', () => {})
    outer.once('data', first => {
      const header = /^PROXY TCP4 [\d.]+ [\d.]+ \d+ \d+\r\n/.exec(first.toString('latin1'))
      if (!header) return outer.destroy()
      const inner = net.connect(server.socketServer.address().port, '127.0.0.1').on('error', () => outer.destroy())
      inner.write(first.subarray(header[0].length))
      outer.pipe(inner).pipe(outer)
    })
  }).listen(Number(port), '127.0.0.1', () => console.log('listening'))
})
