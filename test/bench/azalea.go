package main

// azaleaVersion is the one release of the game that test/peers/azalea speaks.
const azaleaVersion = "26.1"

// measureBesideAzalea reads memory in fresh processes, before any path has been planned.
func measureBesideAzalea(t *trial) {
	near := t.startSandbox(azaleaVersion, usualView)
	near.compareMemory(azalea, 2, 2)
	near.stop()
	t.startSandbox(azaleaVersion, farView).comparePlanning(azalea, 2)
}
