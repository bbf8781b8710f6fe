package tool

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/duration"
)

// Duration is an argument such as "90s", "5m" or "1d". A bare number counts seconds.
type Duration struct{ time.Duration }

// UnmarshalJSON reads a string.
func (d *Duration) UnmarshalJSON(value []byte) error {
	var text string
	if err := json.Unmarshal(value, &text); err != nil {
		return err
	}
	if _, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil || text == "" {
		text = "0" + strings.TrimSpace(text) + "s"
	}
	length, err := duration.Parse(text)
	if err != nil || length < 0 {
		return fmt.Errorf("%.40s is not a length of time; write one such as 30s, 5m or 2h", value)
	}
	d.Duration = length
	return nil
}
