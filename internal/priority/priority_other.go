//go:build !linux

package priority

func runLow(work func()) { work() }
