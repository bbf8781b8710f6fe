package proto

// maxItemDepth bounds items within items. The game itself makes no more than a
// few levels; bundles in bundles stop at 16.
const maxItemDepth = 64

// shape passes over one value without keeping it. Item components carry no
// length, so reaching the next slot takes the shape of every one.
type shape func(*wire)

func skipNothing(*wire)  {}
func skipNumber(w *wire) { w.number(0) }
func skipBytes(w *wire)  { w.take(w.count(0)) }
func skipTag(w *wire)    { w.skipNBT() }

func fixed(size int) shape { return func(w *wire) { w.take(size) } }

func seq(parts ...shape) shape {
	return func(w *wire) {
		for _, part := range parts {
			part(w)
		}
	}
}

// many is a counted sequence of the parts.
func many(parts ...shape) shape {
	entry := seq(parts...)
	return func(w *wire) {
		for n := w.count(0); n > 0 && w.err == nil; n-- {
			entry(w)
		}
	}
}

// maybe is the parts behind a boolean.
func maybe(parts ...shape) shape { return either(seq(parts...), skipNothing) }

func either(ifTrue, ifFalse shape) shape { return oneOf(ifFalse, ifTrue) }

// oneOf is a number that selects the shape that follows.
func oneOf(choices ...shape) shape {
	return func(w *wire) {
		choice := 0
		enum(w, &choice, len(choices)-1)
		choices[choice](w)
	}
}

// holder is a registry id plus one, or zero and then the entry itself.
func holder(parts ...shape) shape {
	inline := seq(parts...)
	return func(w *wire) {
		if w.number(0) == 0 {
			inline(w)
		}
	}
}

// skipHolderSet passes over a tag's name or a list of ids.
func skipHolderSet(w *wire) {
	listed := w.number(0) - 1
	if listed < 0 {
		skipBytes(w)
	}
	for ; listed > 0 && w.err == nil; listed-- {
		w.number(0)
	}
}

// skipProperty passes over a profile's property: name, value, perhaps a signature.
func skipProperty(w *wire) {
	skipBytes(w)
	skipBytes(w)
	if w.flag(false) {
		skipBytes(w)
	}
}

// skipEffect passes over an effect's id, its details, and the weaker ones that it hides.
func skipEffect(w *wire) {
	w.number(0)
	for more := true; more; more = w.flag(false) {
		w.number(0) // amplifier
		w.number(0) // duration
		w.take(3)   // ambient, particles, icon
	}
}

func skipStack(w *wire) {
	if w.number(0) > 0 {
		w.number(0)
		w.readPatch(false)
	}
}

// skipTemplate passes over a stack in the form that is never empty.
func skipTemplate(w *wire) {
	w.number(0)
	w.number(0)
	w.readPatch(false)
}

func skipTypedComponent(w *wire) { w.skipComponent(w.number(0)) }

func (w *wire) skipComponent(id int) {
	switch {
	case id < 0 || id >= len(w.components):
		w.failf("unknown item component %d", id)
	case w.components[id].shape == nil:
		w.failf("unknown item component %s", w.components[id].name)
	case w.depth >= maxItemDepth:
		w.failf("items are nested more than %d deep", maxItemDepth)
	default:
		w.depth++
		w.components[id].shape(w)
		w.depth--
	}
}
