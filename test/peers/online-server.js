// minecraft-protocol's server in online mode, on loopback, with one chunk to stand on.
// Usage: online-server.js PORT VERSION [lan]
// It checks logins at the loopback session host in JDK_JAVA_OPTIONS. With "lan" it
// admits whoever completes the encryption, as a world opened to LAN does.
'use strict'
const yggdrasil = require('yggdrasil')

const [port, version, lan] = process.argv.slice(2)
const host = /session\.host=(http:\/\/127\.0\.0\.1:\d+)/.exec(process.env.JDK_JAVA_OPTIONS ?? '')?.[1]
if (!lan && !host) throw new Error('no session host on loopback')

// The peer has no option for this, and would otherwise ask Mojang.
const sessionServer = yggdrasil.server
const admitAnyone = { hasJoined: (name, _id, _secret, _key, done) => done(null, { id: 'a'.repeat(32), name }) }
yggdrasil.server = () => lan ? admitAnyone : sessionServer({ host })

const serve = require('./one-chunk')
serve({ port: Number(port), version, 'online-mode': true }).on('listening', () => console.log('listening'))
