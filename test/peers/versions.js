'use strict'
const { supportedVersions } = require('minecraft-protocol')
const minecraftData = require('minecraft-data')

// versionOf returns the name under which the peers know a protocol number.
exports.versionOf = protocol => supportedVersions.findLast(name => minecraftData.versionsByMinecraftVersion.pc[name]?.version === protocol)
