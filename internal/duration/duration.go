// Package duration words spans of time for people.
package duration

import (
	"fmt"
	"time"
)

// Ago says how long ago moment was.
func Ago(moment time.Time) string { return Text(time.Since(moment)) + " ago" }

// Text gives the two largest units of a duration.
func Text(d time.Duration) string {
	seconds := int64(max(d, 0) / time.Second)
	switch minutes, hours := seconds/60, seconds/3600; {
	case minutes == 0:
		return fmt.Sprintf("%d s", seconds)
	case hours == 0:
		return fmt.Sprintf("%d min %d s", minutes, seconds%60)
	case hours < 48:
		return fmt.Sprintf("%d h %d min", hours, minutes%60)
	default:
		return fmt.Sprintf("%d days %d h", hours/24, hours%24)
	}
}
