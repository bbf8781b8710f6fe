// Makes seeded random values of every item component from minecraft-data's layouts.
// stdin: [protocol]; stdout: {protocol: {component: [base64]}}.
'use strict'
const fs = require('fs')
const minecraftData = require('minecraft-data')
const { versionOf } = require('./versions')

// Where the game's source contradicts minecraft-data: the first and last protocol affected.
const misdescribed = {
  potion_contents: [767, 767],
  food: [767, 767],
  instrument: [767, 767, 775, 775],
  trim: [767, 768],
  custom_model_data: [768, 768],
  banner_patterns: [768, 768],
  bees: [773, 775],
  can_break: [767, 775],
  can_place_on: [767, 775],
  written_book_content: [767, 775],
  'painting/variant': [770, 775],
  ...Object.fromEntries([
    'jukebox_playable', 'provides_trim_material', 'damage_type', 'damage_resistant', 'provides_banner_patterns',
    'blocks_attacks', 'chicken/variant', 'chicken/sound_variant', 'zombie_nautilus/variant'
  ].map(name => [name, [775, 775]]))
}

function isMisdescribed (name, protocol) {
  const bounds = misdescribed[name] ?? []
  return bounds.some((first, i) => i % 2 === 0 && first <= protocol && protocol <= bounds[i + 1])
}

let seed = 1
const below = n => (seed = seed * 48271 % 2147483647) % n
const varint = n => n < 128 ? [n] : [n & 127 | 128, ...varint(n >> 7)]
const repeat = (n, make) => Array.from({ length: n }, make).flat()
const sizes = { void: 0, i32: 4, f32: 4, f64: 8, i64: 8, position: 8, UUID: 16 }

// generate returns the bytes of a value, and notes in scope what a switch or count may refer to.
function generate (types, type, scope, name) {
  const next = (inner, innerScope = scope, innerName) => generate(types, inner, innerScope, innerName)
  const note = (value, bytes) => { scope[name] = value; return bytes }
  if (typeof type === 'string') {
    if (type in sizes) return repeat(sizes[type], () => below(256))
    if (type === 'string') return [3, 97, 58, 98]
    if (type === 'anonymousNbt' || type === 'anonOptionalNbt') return [10, 8, 0, 4, ...Buffer.from('text'), 0, 1, 97, 0]
    if (type === 'bool') { const set = below(2); return note(String(set === 1), [set]) }
    if (type !== 'varint') return next(types[type], scope, name)
    const n = name?.endsWith('ComponentCount') ? 0 : below(2) * 200 + below(3)
    return note(n, varint(n))
  }
  const [kind, spec] = type
  switch (kind) {
    case 'container': {
      const inner = Object.create(scope)
      return spec.flatMap(field => next(field.type, inner, field.name))
    }
    case 'array': {
      if (spec.count !== undefined) return repeat(scope[spec.count], () => next(spec.type))
      const n = below(3)
      return [n, ...repeat(n, () => next(spec.type))]
    }
    case 'option': return below(2) ? [1, ...next(spec)] : [0]
    case 'switch': return next(spec.fields[scope[spec.compareTo]] ?? spec.default ?? 'void')
    case 'mapper': {
      const choices = Object.entries(spec.mappings)
      const [number, label] = choices[below(choices.length)]
      return note(label, varint(Number(number)))
    }
    case 'registryEntryHolder': return below(2) ? varint(1 + below(300)) : [0, ...next(spec.otherwise.type)]
    case 'registryEntryHolderSet': return below(2) ? [3, ...varint(300), 1] : [0, ...next('string')]
  }
  throw new Error(`unexpected type ${kind}`)
}

function componentsOf (protocol) {
  const { types } = minecraftData(versionOf(protocol)).protocol
  const layouts = Object.entries(types.SlotComponent[1][1].type[1].fields)
  return Object.fromEntries(layouts.filter(([name]) => !isMisdescribed(name, protocol)).map(([name, type]) =>
    [name, Array.from({ length: 20 }, () => Buffer.from(generate(types, type, {})).toString('base64'))]))
}

process.stdout.write(JSON.stringify(Object.fromEntries(JSON.parse(fs.readFileSync(0)).map(p => [p, componentsOf(p)]))))
