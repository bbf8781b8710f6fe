//go:build !linux

package launch

// memoryBytes is the share of a desktop's memory that a server can count on.
func memoryBytes() uint64 { return 5 << 30 }
