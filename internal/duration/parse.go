package duration

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Parse is time.ParseDuration, but also takes spaces, and whole days, which come first.
func Parse(text string) (time.Duration, error) {
	text = strings.ReplaceAll(text, " ", "")
	if days, rest, found := strings.Cut(text, "d"); found {
		count, err := strconv.ParseUint(days, 10, 16)
		if err != nil {
			return 0, err
		}
		text = fmt.Sprint(count*24, "h", rest)
	}
	return time.ParseDuration(text)
}
