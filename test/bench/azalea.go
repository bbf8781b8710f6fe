package main

// azaleaVersion is the one release of the game that test/peers/azalea speaks.
const azaleaVersion = "26.1"

func measureMemoryBesideAzalea(t *trial) {
	t.startSandbox(azaleaVersion, usualView).compareMemory(azalea, 2, 2)
}

func measurePathsBesideAzalea(t *trial) {
	t.startSandbox(azaleaVersion, farView).comparePlanning(azalea, 2)
}
