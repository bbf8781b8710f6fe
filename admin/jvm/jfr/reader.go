package jfr

// reader is a place in a chunk. Once it has failed, it reads only zeros.
type reader struct {
	*chunk
	at     int
	failed bool
}

func (r *reader) take(count int) []byte {
	if r.failed || count > len(r.data)-r.at {
		r.failed = true
		return nil
	}
	r.at += count
	return r.data[r.at-count : r.at]
}

// number reads seven bits a byte, low ones first, and all eight bits of a ninth.
func (r *reader) number() (value int64) {
	for shift := 0; ; shift += 7 {
		next := r.take(1)
		if next == nil {
			return 0
		} else if shift == 56 || next[0] < 0x80 {
			return value | int64(next[0])<<shift
		}
		value |= int64(next[0]&0x7f) << shift
	}
}

func (r *reader) skipNumbers(count int) {
	for range count {
		r.number()
	}
}

// count reads the length of something whose parts take at least a byte each.
func (r *reader) count() int {
	count := r.number()
	if count < 0 || count > int64(len(r.data)-r.at) {
		r.failed = true
		return 0
	}
	return int(count)
}

// string reads text in any of its encodings. It follows a reference to the pool only if asked to.
func (r *reader) string(follow bool) string {
	const null, empty, pooled, utf8, chars, latin1 = 0, 1, 2, 3, 4, 5
	switch encoding := r.number(); encoding {
	case null, empty:
	case pooled:
		if key := r.number(); follow && r.text.pool[key] != 0 {
			return (&reader{chunk: r.chunk, at: r.text.pool[key]}).string(false)
		}
	case utf8:
		return string(r.take(r.count()))
	case chars:
		var text []rune
		for left := r.count(); left > 0 && !r.failed; left-- {
			text = append(text, rune(r.number()))
		}
		return string(text)
	case latin1:
		var text []rune
		for _, b := range r.take(r.count()) {
			text = append(text, rune(b))
		}
		return string(text)
	default:
		r.failed = true
	}
	return ""
}

// skip passes over one value. Each takes at least a byte, which bounds the work.
func (r *reader) skip(c *class, depth int) {
	if c == nil || depth > maxDepth {
		r.failed = true
		return
	}
	switch c.name {
	case "boolean", "byte":
		r.take(1)
	case "char", "short", "int", "long":
		r.number()
	case "float":
		r.take(4)
	case "double":
		r.take(8)
	case "java.lang.String":
		r.string(false)
	default:
		r.failed = r.failed || len(c.fields) == 0
		for i := 0; i < len(c.fields) && !r.failed; i++ {
			r.skipField(c.fields[i], depth+1)
		}
	}
}

func (r *reader) skipField(f field, depth int) {
	left := 1
	if f.array {
		left = r.count()
	}
	for ; left > 0 && !r.failed; left-- {
		r.skipElement(f, depth)
	}
}

func (r *reader) skipElement(f field, depth int) {
	if f.pooled {
		r.number()
	} else {
		r.skip(r.classes[f.class], depth)
	}
}
