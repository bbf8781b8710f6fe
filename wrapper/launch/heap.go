package launch

import (
	"fmt"
	"slices"
	"strings"
)

// Heap is how much memory the server may use, and where that is set.
type Heap struct {
	// Size is such as "4G". It is empty if SetBy shows no limit.
	Size string
	// SetBy names what has the last word on it, unless that is Options.Memory: a script, a file or a setting.
	SetBy string
	// MachineMiB is the memory of the machine or container; 0 if unknown.
	MachineMiB int
}

// Heap returns the heap of a server that is started in dir.
func (o Options) Heap(dir string) Heap {
	heap := Heap{Size: o.Memory, MachineMiB: int(memoryBytes() >> 20)}
	if heap.Size == "" {
		heap.Size = fmt.Sprintf("%dM", defaultHeap(memoryBytes()))
	}
	if size := lastFlag(o.JVMFlags, "-Xmx"); size != "" {
		heap.Size, heap.SetBy = size, "server.jvmFlags"
	}
	words, isOwn := ownWords(dir, o)
	if isOwn {
		heap.Size, heap.SetBy = lastFlag(words, "-Xmx"), o.OwnFlags(dir)
	} else if server, err := findServer(dir, o.Jar); err == nil {
		words = server.args
	}
	if _, text, ok := loadScript(dir, forgeFlagsFile); ok && slices.Contains(words, "@"+forgeFlagsFile) {
		for line := range strings.Lines(text) {
			flags, _, _ := strings.Cut(line, "#")
			if size := lastFlag(strings.Fields(flags), "-Xmx"); size != "" {
				heap.Size, heap.SetBy = size, forgeFlagsFile
			}
		}
	}
	return heap
}

// forgeFlagsFile is where the installers of Forge and NeoForge have the owner put the JVM's flags.
const forgeFlagsFile = "user_jvm_args.txt"

// lastFlag returns what follows prefix in the last word that has it, if that is spelled out.
func lastFlag(words []string, prefix string) (value string) {
	for _, word := range words {
		if rest, ok := strings.CutPrefix(word, prefix); ok && !strings.Contains(rest, unknown) {
			value = rest
		}
	}
	return value
}

// CheckMemory returns size as Memory should have it, or why a server could not run with it.
func (o Options) CheckMemory(size string) (string, error) {
	heap, err := parseHeap(size)
	if err != nil {
		return "", err
	}
	// The JVM needs memory besides its heap, and is killed without a save if there is none.
	if machine := int(memoryBytes() >> 20); machine > 0 && heap > machine*17/20 {
		return "", fmt.Errorf("this machine has %dM, of which Java itself and the system need some; the most that is safe is %dM", machine, machine*17/20)
	}
	if least, err := parseHeap(lastFlag(o.JVMFlags, "-Xms")); err == nil && least > heap {
		return "", fmt.Errorf("server.jvmFlags has -Xms%dM, and Java does not start with less than that", least)
	}
	if heap%1024 == 0 {
		return fmt.Sprintf("%dG", heap>>10), nil
	}
	return fmt.Sprintf("%dM", heap), nil
}

// WithoutScript returns options that start the jar, the Java and the heap of the server in dir, but run none of the owner's commands.
// They are for a copy of dir that has no start script.
func (o Options) WithoutScript(dir string) Options {
	target, _ := FindTarget(dir, o) // Without a jar, the copy's one server is looked for.
	if size := o.Heap(dir).Size; (Options{Memory: size}).Validate() == nil {
		o.Memory = size
	}
	o.Command, o.Jar = nil, target.Jar
	if target.FixedJava != "" {
		o.Java = target.FixedJava
	}
	return o
}
