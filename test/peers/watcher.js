// Joins a server with mineflayer, and prints the block changes and the chat that it sees.
// Usage: watcher.js VERSION PORT
const mineflayer = require('mineflayer')

const [version, port] = process.argv.slice(2)
const bot = mineflayer.createBot({ host: '127.0.0.1', port: Number(port), version, username: 'Watcher', viewDistance: 3 })
bot.on('blockUpdate', (_, { name, position: { x, y, z } }) => console.log(`block ${x} ${y} ${z} ${name}`))
bot.on('messagestr', text => console.log(`chat ${text}`))
bot.once('spawn', () => bot.waitForChunksToLoad().then(() => console.log('watching')))
bot.on('end', () => process.exit())
