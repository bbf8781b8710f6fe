// Package jfr reads the files of Java's flight recorder, as Java 11 and later write them.
// A file is a run of chunks. Each describes its own types, and has pools of the values that its events share.
package jfr

import (
	"encoding/binary"
	"errors"
	"strconv"
	"time"
)

const (
	headerBytes = 68
	// These two types of event carry the types and the pools.
	metadataEvent, poolEvent = 0, 1
	// maxDepth is far above the nesting of real types.
	maxDepth = 16
)

var errDamaged = errors.New("the flight recording is damaged, or of an unknown format")

type class struct {
	name   string
	fields []field
	// pool holds the offsets of the shared values of this type.
	pool map[int64]int
}

type field struct {
	name          string
	class         int64
	pooled, array bool
}

type chunk struct {
	data    []byte
	classes map[int64]*class
	text    *class
	// The chunk began at start, when the JVM's clock stood at startTicks.
	start                      time.Time
	startTicks, ticksPerSecond int64
}

// Read calls visit for each event, with the name of its type, such as "jdk.ExecutionSample". Events are not in order of time.
func Read(data []byte, visit func(kind string, event Value)) error {
	for first := true; first || len(data) > 0; first = false {
		if len(data) < headerBytes || string(data[:6]) != "FLR\x00\x00\x02" {
			return errDamaged
		}
		word := func(at int) int64 { return int64(binary.BigEndian.Uint64(data[at:])) }
		size, metadata := word(8), word(24)
		if size < headerBytes || size > int64(len(data)) || metadata < headerBytes || metadata >= size || word(56) <= 0 {
			return errDamaged
		}
		c := &chunk{data: data[:size], classes: map[int64]*class{}, start: time.Unix(0, word(32)), startTicks: word(48), ticksPerSecond: word(56)}
		if !c.readTypes(int(metadata)) || !c.eachEvent(c.readPools) {
			return errDamaged
		}
		c.eachEvent(func(kind int64, r *reader) {
			if class := c.classes[kind]; class != nil && kind != metadataEvent && kind != poolEvent {
				visit(class.name, Value{c, class, r.at})
			}
		})
		data = data[size:]
	}
	return nil
}

func (c *chunk) eachEvent(visit func(kind int64, r *reader)) bool {
	for at := headerBytes; at < len(c.data); {
		r := reader{chunk: c, at: at}
		size := r.number()
		if size <= 0 || size > int64(len(c.data)-at) {
			return false
		}
		at += int(size)
		if visit(r.number(), &r); r.failed || r.at > at {
			return false
		}
	}
	return true
}

func (c *chunk) readPools(kind int64, r *reader) {
	if kind != poolEvent {
		return
	}
	r.skipNumbers(3) // its time, its duration and the way to the one before
	r.take(1)        // why it was written
	for pools := r.count(); pools > 0 && !r.failed; pools-- {
		class := c.classes[r.number()]
		r.failed = r.failed || class == nil
		for values := r.count(); values > 0 && !r.failed; values-- {
			key := r.number()
			class.pool[key] = r.at
			r.skip(class, 0)
		}
	}
}

// readTypes reads a table of strings, and then a tree of elements that is written with them.
func (c *chunk) readTypes(at int) bool {
	r := reader{chunk: c, at: at}
	r.skipNumbers(5) // its size, type, time, duration and id
	var table []string
	for left := r.count(); left > 0 && !r.failed; left-- {
		table = append(table, r.string(false))
	}
	word := func() string {
		if index := r.number(); index >= 0 && index < int64(len(table)) {
			return table[index]
		}
		r.failed = true
		return ""
	}
	var readElement func(owner *class, depth int)
	readElement = func(owner *class, depth int) {
		kind, attributes := word(), map[string]string{}
		for left := r.count(); left > 0 && !r.failed; left-- {
			name := word()
			attributes[name] = word()
		}
		id := func(name string) int64 {
			number, _ := strconv.ParseInt(attributes[name], 10, 64) // A value of an unknown type fails when it is read.
			return number
		}
		if kind == "class" {
			owner = &class{name: attributes["name"], pool: map[int64]int{}}
			if c.classes[id("id")] = owner; owner.name == "java.lang.String" {
				c.text = owner
			}
		} else if kind == "field" && owner != nil {
			owner.fields = append(owner.fields, field{attributes["name"], id("class"), attributes["constantPool"] == "true", attributes["dimension"] == "1"})
		}
		r.failed = r.failed || depth > maxDepth
		for left := r.count(); left > 0 && !r.failed; left-- {
			readElement(owner, depth+1)
		}
	}
	readElement(nil, 0)
	return !r.failed && c.text != nil
}
