// Reads a sleeping server's list entry, and wakes it with mineflayer, which takes the release from that entry.
// Usage: sleeper.js PORT
const mineflayer = require('mineflayer')
const { ping } = require('minecraft-protocol')

const server = { host: '127.0.0.1', port: Number(process.argv[2]) }

function join (username) {
  return new Promise(resolve => {
    const bot = mineflayer.createBot({ ...server, username, viewDistance: 3, logErrors: false, hideErrors: true })
    bot.once('spawn', () => resolve('spawned'))
    // mineflayer sets up its own "kicked" on a timer, which a refusal on loopback can beat.
    bot._client.once('disconnect', ({ reason }) => resolve(`kicked ${reason}`))
    bot.once('end', reason => setTimeout(resolve, 100, `ended ${reason}`))
    bot.on('error', error => resolve(`error ${error.code ?? error.message}`))
  })
}

async function main () {
  const { description, players, latency } = await ping(server)
  console.log(`list ${JSON.stringify(description.text)} ${players.online}/${players.max} pong ${latency !== undefined}`)
  for (const name of ['Stranger', 'Griefer', 'Alex']) console.log(name, await join(name))
  for (let tries = 0; tries < 100; tries++) {
    await new Promise(resolve => setTimeout(resolve, 500))
    if (await join('Alex') === 'spawned') return console.log('Alex spawned')
  }
}

main().then(() => process.exit())
