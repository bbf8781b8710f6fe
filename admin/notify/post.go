package notify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	postTimeout = 15 * time.Second
	// longestWait bounds the pause that a service can ask for.
	longestWait = time.Hour
)

// refusal is an answer other than success. It leaves out the body, which may repeat the URL.
type refusal struct{ status int }

func (r refusal) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("the service answered %d %s", r.status, http.StatusText(r.status)))
	switch {
	case r.deniesWebhook():
		return text + "; check the url and any token, and that the webhook still exists"
	case r.status/100 == 3:
		return text + "; redirects are not followed, so give the final address"
	case r.status == http.StatusBadRequest:
		return text + "; check that format suits the service"
	}
	return text
}

func (r refusal) deniesWebhook() bool {
	return r.status == http.StatusUnauthorized || r.status == http.StatusForbidden || r.status == http.StatusNotFound || r.status == http.StatusGone
}

func (r refusal) isTemporary() bool {
	return r.status >= http.StatusInternalServerError || r.status == http.StatusTooManyRequests || r.status == http.StatusRequestTimeout
}

// post makes one attempt. wait is the pause that the service wants before the next request, after a success too.
func (t Target) post(ctx context.Context, b *batch) (wait time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, postTimeout)
	defer cancel()
	request, err := t.request(ctx, b)
	if err != nil {
		return 0, t.withoutURL(err)
	}
	request.Close = true // Messages are too rare to keep a connection for.
	// A redirect would hand the secret to another host.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return 0, t.withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		err = refusal{response.StatusCode}
	}
	return askedWait(response), err
}

// askedWait reads Retry-After, and Discord's two other ways to say the same.
func askedWait(response *http.Response) time.Duration {
	header := response.Header
	seconds, _ := strconv.ParseFloat(header.Get("Retry-After"), 64)
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		seconds = time.Until(date).Seconds()
	}
	if header.Get("X-RateLimit-Remaining") == "0" {
		reset, _ := strconv.ParseFloat(header.Get("X-RateLimit-Reset-After"), 64)
		seconds = max(seconds, reset)
	}
	var body struct {
		RetryAfter float64 `json:"retry_after"`
	}
	if response.StatusCode == http.StatusTooManyRequests && json.NewDecoder(io.LimitReader(response.Body, 4096)).Decode(&body) == nil {
		seconds = max(seconds, body.RetryAfter)
	}
	if seconds > 0 {
		return time.Duration(min(seconds, longestWait.Seconds()) * float64(time.Second))
	}
	return 0
}

// withoutURL takes the address out of an error. Some services keep the secret in the host's name.
func (t Target) withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the service did not answer within %v", postTimeout)
	}
	return errors.New(strings.ReplaceAll(err.Error(), t.host(), "<its host>"))
}

func (t Target) host() string {
	address, _ := url.Parse(t.URL) // Normalize has checked it.
	return address.Hostname()
}

// SendTest posts one message to each target, and returns a line for each. The error says how many failed.
func SendTest(ctx context.Context, targets []Target) (lines []string, err error) {
	failures := 0
	for i, target := range targets {
		test := notice{Kind: "test", Time: time.Now(), Count: 1, Text: "This is a test from mcsteward. Notifications about this server will arrive here."}
		outcome := "the test was delivered"
		if _, err := target.post(ctx, &batch{notices: []notice{test}}); err != nil {
			outcome, failures = err.Error(), failures+1
		}
		lines = append(lines, target.label(i)+": "+outcome)
	}
	if failures > 0 {
		return lines, fmt.Errorf("%d of %d test notifications failed", failures, len(targets))
	}
	return lines, nil
}
