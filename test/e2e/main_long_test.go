//go:build long

package e2e

// Most long tests wait on game time.
func init() { testsAtOnce = 6 }
