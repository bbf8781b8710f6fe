package download

import (
	"net/http"
	"testing"
)

// FuzzPause reads any headers of a refusal. None shuts the service off for longer than maxPause.
func FuzzPause(f *testing.F) {
	f.Add("30", "")
	f.Add("-1", "4294967295")
	f.Add("Fri, 31 Dec 9999 23:59:59 GMT", "1000000000")
	f.Fuzz(func(t *testing.T, retryAfter, reset string) {
		refusal := &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {retryAfter}, "X-Ratelimit-Reset": {reset}}}
		if pause := new(rateLimits).note("host", refusal); pause < 0 || pause > maxPause {
			t.Errorf("%q and %q ask for %v", retryAfter, reset, pause)
		}
	})
}
