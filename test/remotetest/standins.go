//go:build !peers || !linux

package remotetest

func realKinds() []Kind { return nil }
