//go:build unix && long

package e2e

import "testing"

// This keeps the tour in working order for those who have a jar.
func TestTheRealJarsTourPassesOnTheSandbox(t *testing.T) {
	t.Parallel()
	mojang := newSessionMock(t)
	tour(t, startSandbox(t, tourFolder(t, mojang)), mojang)
}
