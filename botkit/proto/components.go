package proto

import "strings"

// component is a kind of item data. Its shape is nil if it is unfamiliar.
type component struct {
	name  string
	shape shape
}

func newComponents(names []string, protocol int) []component {
	shapes := componentShapes(layoutVersion(protocol))
	components := make([]component, len(names))
	for id, name := range names {
		components[id] = component{name, shapes[name]}
		// A creature's variant, collar or colour, such as "cat/variant", is one number.
		if shapes[name] == nil && strings.Contains(name, "/") && !strings.Contains(name, ":") {
			components[id].shape = skipNumber
		}
	}
	return components
}

// layoutVersion is a protocol number, for choosing between shapes.
type layoutVersion int

// from returns newer from the protocol first on, and older before it.
func (e layoutVersion) from(first int, newer, older shape) shape {
	if int(e) >= first {
		return newer
	}
	return older
}

func (e layoutVersion) since(first int, parts ...shape) shape {
	return e.from(first, seq(parts...), skipNothing)
}
func (e layoutVersion) until(gone int, parts ...shape) shape {
	return e.from(gone, skipNothing, seq(parts...))
}

// orName is an entry for which, between the protocols, its name could stand.
func (e layoutVersion) orName(first, gone int, entry shape) shape {
	return e.from(gone, entry, e.from(first, either(entry, skipBytes), entry))
}

func componentShapes(e layoutVersion) map[string]shape {
	var (
		number, str, tag, set shape = skipNumber, skipBytes, skipTag, skipHolderSet

		flag, word = fixed(1), fixed(4) // A word is a float or an int.
		tooltip    = e.until(v1_21_5, flag)
		sound      = holder(str, maybe(word))
		item       = e.from(v26_1, skipTemplate, skipStack)
		tagOrSet   = e.from(v26_1, set, str)
		resolvable = either(word, str)
		firework   = seq(number, many(word), many(word), flag, flag)
		condition  = maybe(number, word, word)
		fourLines  = seq(tag, tag, tag, tag)
		sherd      = maybe(skipTemplate)

		consumeEffects = many(oneOf(seq(many(skipEffect), word), set, skipNothing, seq(word, e.since(v26_3, flag)), sound))
		trimMaterial   = holder(str, e.until(v1_21_5, number), e.until(v1_21_4, word),
			e.until(v26_3, many(e.from(v1_21_2, str, number), str)), tag)
		instrument = holder(sound, e.from(v1_21_2, word, number), word, e.since(v26_3, number), e.since(v1_21_2, tag))
	)
	shapes := map[string]shape{
		"attack_range":        fixed(6 * 4),
		"attribute_modifiers": seq(many(number, str, fixed(8), number, number, e.since(v1_21_6, oneOf(skipNothing, skipNothing, tag))), tooltip),
		"banner_patterns":     many(holder(str, str), number),
		"bees":                many(e.since(v1_21_9, number), tag, number, number),
		"block_state":         many(str, str),
		"blocks_attacks":      seq(word, word, many(word, maybe(set), word, word), fixed(3*4), maybe(tagOrSet), maybe(sound), maybe(sound)),
		"break_sound":         sound,
		"chicken/variant":     e.orName(v1_21_5, v26_1, number),
		"compostable":         resolvable,
		"consumable":          seq(word, number, sound, flag, consumeEffects),
		"container":           many(e.from(v26_1, maybe(skipTemplate), skipStack)),
		"custom_model_data":   e.from(v1_21_4, seq(many(word), many(flag), many(str), many(word)), number),
		"damage_type":         e.orName(v1_21_11, v26_1, number),
		"death_protection":    consumeEffects,
		"dyed_color":          seq(word, tooltip),
		"equippable": seq(number, sound, maybe(str), maybe(str), maybe(set), fixed(3),
			e.since(v1_21_5, flag), e.since(v1_21_6, flag, sound)),
		"enchantment_glint_override": flag,
		"firework_explosion":         firework,
		"fireworks":                  seq(number, many(firework)),
		"food":                       seq(number, word, flag, e.until(v1_21_2, word, maybe(skipStack), many(skipEffect, word))),
		"instrument":                 e.orName(v1_21_5, v26_1, instrument),
		"jukebox_playable":           seq(e.orName(v1_21, v26_1, holder(sound, tag, word, number)), tooltip),
		"kinetic_weapon":             seq(number, number, condition, condition, condition, word, word, maybe(sound), maybe(sound)),
		"lodestone_tracker":          seq(maybe(str, fixed(8)), flag),
		"lore":                       many(tag),
		"mob_visibility":             seq(set, word),
		"painting/variant":           holder(number, number, str, maybe(tag), maybe(tag)),
		"piercing_weapon":            seq(flag, flag, maybe(sound), maybe(sound)),
		"pot_decorations":            e.from(v26_3, seq(sherd, sherd, sherd, sherd), many(number)),
		"potion_contents":            seq(maybe(number), maybe(word), many(skipEffect), e.since(v1_21_2, maybe(str))),
		"profile":                    profileShape(e),
		"provides_trim_material":     e.orName(v1_21_5, v26_1, trimMaterial),
		"repairable":                 set,
		"suspicious_stew_effects":    many(number, number),
		"tool":                       seq(many(set, maybe(word), maybe(flag)), word, number, e.since(v1_21_5, flag)),
		"tooltip_display":            seq(flag, many(number)),
		"trim":                       seq(trimMaterial, holder(str, e.until(v1_21_5, number), tag, flag), tooltip),
		"unbreakable":                tooltip,
		"use_cooldown":               seq(word, maybe(str)),
		"use_effects":                seq(flag, flag, word),
		"weapon":                     seq(number, word),
		"writable_book_content":      many(str, maybe(str)),
		"written_book_content":       seq(str, maybe(str), str, number, many(tag, maybe(tag)), flag),
		"zombie_nautilus/variant":    e.orName(v1_21_11, v26_1, number),
	}
	alike := func(shared shape, names string) {
		for name := range strings.FieldsSeq(names) {
			shapes[name] = shared
		}
	}
	alike(skipNothing, "creative_slot_lock fire_resistant glider hide_additional_tooltip hide_tooltip waxed")
	alike(number, `additional_trade_cost base_color block_transformer damage dye enchantable map_id map_post_processing
		max_damage max_stack_size ominous_bottle_amplifier provides_pottery_pattern rarity repair_cost villager_food`)
	alike(word, "map_color minimum_attack_charge potion_duration_scale")
	alike(str, "item_model note_block_sound tooltip_style")
	alike(tag, `bucket_entity_data container_loot custom_data custom_name debug_stick_state intangible_projectile
		item_name lock map_decorations recipes`)
	alike(seq(e.since(v1_21_9, number), tag), "block_entity_data entity_data")
	alike(seq(many(number, number), tooltip), "enchantments stored_enchantments")
	alike(seq(many(blockPredicateShape(e)), tooltip), "can_break can_place_on")
	alike(seq(number, number), "attack_animation interact_animation swing_animation")
	alike(seq(resolvable, resolvable), "brewing_fuel cooking_fuel")
	alike(seq(fourLines, maybe(fourLines), number, flag), "sign_text_back sign_text_front")
	alike(tagOrSet, "damage_resistant provides_banner_patterns")
	alike(item, "sulfur_cube_content use_remainder")
	alike(many(item), "bundle_contents charged_projectiles")
	return shapes
}

func profileShape(e layoutVersion) shape {
	id, properties, name := fixed(16), many(skipProperty), maybe(skipBytes)
	partial := seq(name, maybe(id), properties)
	skin := seq(name, name, name, maybe(fixed(1))) // three textures and the model
	return e.from(v1_21_9, seq(either(seq(id, skipBytes, properties), partial), skin), partial)
}

func blockPredicateShape(e layoutVersion) shape {
	exactOrRange := either(skipBytes, seq(maybe(skipBytes), maybe(skipBytes)))
	components := seq(many(skipTypedComponent), many(e.since(v1_21_11, fixed(1)), skipNumber, skipTag))
	return seq(maybe(skipHolderSet), maybe(many(skipBytes, exactOrRange)), maybe(skipTag), e.since(v1_21_5, components))
}
