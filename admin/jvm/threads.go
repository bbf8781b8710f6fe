package jvm

import (
	"context"
	"strings"
)

// Thread is one thread of a dump.
type Thread struct {
	Name string
	// Frames are innermost first, each as "package.Class.method(Source)".
	Frames []string
	// WaitsFor is the address of the monitor that it wants, and Holds are those of the monitors that it has.
	WaitsFor string
	Holds    []string
}

// Dump is every thread at one moment.
type Dump struct {
	// Text is as jstack prints it.
	Text    string
	Threads []Thread
}

// Dump pauses the JVM for some milliseconds: about 15 for a hundred threads on Java 25.
func (vm *VM) Dump(ctx context.Context) (Dump, error) {
	text, err := vm.request(ctx, "threaddump", "")
	return ParseDump(text), err
}

// ParseDump reads what jstack prints.
func ParseDump(text string) Dump {
	dump := Dump{Text: text}
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if strings.HasPrefix(line, "Found one Java-level deadlock") {
			break // The threads in it are listed a second time.
		}
		if end := strings.LastIndex(line, `" `); end > 0 && line[0] == '"' {
			dump.Threads = append(dump.Threads, Thread{Name: line[1:end]})
		}
		if len(dump.Threads) == 0 {
			continue
		}
		thread := &dump.Threads[len(dump.Threads)-1]
		if frame, ok := strings.CutPrefix(line, "\tat "); ok {
			thread.Frames = append(thread.Frames, frame)
		} else if rest, ok := strings.CutPrefix(line, "\t- waiting to lock <"); ok {
			thread.WaitsFor, _, _ = strings.Cut(rest, ">")
		} else if rest, ok := strings.CutPrefix(line, "\t- locked <"); ok {
			address, _, _ := strings.Cut(rest, ">")
			thread.Holds = append(thread.Holds, address)
		}
	}
	return dump
}
