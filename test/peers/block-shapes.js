// Prints the collision boxes of every block state of a protocol, as prismarine-block gives them.
const { protocol, states } = JSON.parse(require('fs').readFileSync(0))
const Block = require('prismarine-block')(require('./versions').versionOf(protocol))
console.log(JSON.stringify(Array.from({ length: states }, (_, id) => Block.fromStateId(id, 0).shapes)))
