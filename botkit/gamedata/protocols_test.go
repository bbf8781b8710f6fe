//go:build !long

package gamedata_test

// comparedProtocols are the two ends of the embedded tables and the one before the last.
func comparedProtocols() []int { return []int{767, 774, 775} }
