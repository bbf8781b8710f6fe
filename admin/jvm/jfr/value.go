package jfr

import (
	"iter"
	"time"
)

// Value is an event or a part of one, decoded only when asked. The zero Value stands for
// one that is absent, and gives zeros. Two Values are equal if they are the same pooled value.
type Value struct {
	chunk *chunk
	class *class
	at    int
}

// Get returns the field at the end of a path of names.
func (v Value) Get(path ...string) Value {
	for _, name := range path {
		r, f := v.seek(name)
		if r.failed || f.array {
			return Value{}
		}
		v = r.element(f)
	}
	return v
}

// Each returns the elements of a field that is an array.
func (v Value) Each(name string) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		r, f := v.seek(name)
		if r.failed || !f.array {
			return
		}
		for left := r.count(); left > 0 && !r.failed && yield(r.element(f)); left-- {
			r.skipElement(f, 0)
		}
	}
}

func (v Value) seek(name string) (reader, field) {
	r := reader{chunk: v.chunk, at: v.at}
	if v.class != nil {
		for _, f := range v.class.fields {
			if f.name == name {
				return r, f
			}
			r.skipField(f, 0)
		}
	}
	return reader{failed: true}, field{}
}

// element returns the value at r, without moving on.
func (r *reader) element(f field) Value {
	class, at := r.classes[f.class], r.at
	if class != nil && f.pooled {
		at = class.pool[(&reader{chunk: r.chunk, at: at}).number()]
	}
	if class == nil || at == 0 {
		return Value{}
	}
	return Value{r.chunk, class, at}
}

// Int returns a whole number.
func (v Value) Int() int64 {
	if v.class == nil {
		return 0
	}
	return (&reader{chunk: v.chunk, at: v.at}).number()
}

// Text returns a string, or the one that a symbol holds.
func (v Value) Text() string {
	if v.class != nil && v.class != v.chunk.text {
		v = v.Get("string")
	}
	if v.class == nil {
		return ""
	}
	return (&reader{chunk: v.chunk, at: v.at}).string(true)
}

// Duration returns a span that is counted in the ticks of the JVM's clock.
func (v Value) Duration() time.Duration {
	if v.class == nil {
		return 0
	}
	return v.chunk.span(v.Int())
}

// Time returns a moment that is counted in those ticks.
func (v Value) Time() time.Time {
	if v.class == nil {
		return time.Time{}
	}
	return v.chunk.start.Add(v.chunk.span(v.Int() - v.chunk.startTicks))
}

func (c *chunk) span(ticks int64) time.Duration {
	return time.Duration(float64(ticks) / float64(c.ticksPerSecond) * float64(time.Second))
}
