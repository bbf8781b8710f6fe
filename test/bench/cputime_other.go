//go:build !linux

package main

import (
	"errors"
	"time"
)

func cpuTimeOf(int) (time.Duration, error) { return 0, errors.ErrUnsupported }
