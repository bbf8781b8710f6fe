package download

import (
	"crypto/sha512"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// mirrored returns a client for files.example and the hosts under cdn.example, all of which serve answers for.
func mirrored(t *testing.T, serve http.HandlerFunc) *Client {
	server := httptest.NewServer(serve)
	t.Cleanup(server.Close)
	t.Setenv(MirrorVariable, server.URL)
	c, err := NewClient("files.example", "*.cdn.example")
	testkit.Check(t, err)
	t.Cleanup(c.Close)
	return c
}

func TestOnlyAllowedHostsOverHTTPS(t *testing.T) {
	c := mirrored(t, http.NotFound)
	for address, allowed := range map[string]bool{
		"https://files.example/a": true, "https://FILES.example:443/a": true, "https://eu.cdn.example/a": true,
		"http://files.example/a": false, "https://files.example:8443/a": false, "https://files.example.other.example/a": false,
		"https://files.example@other.example/a": false, "https://mycdn.example/a": false, "file:///a": false, "": false,
		"https://files.example/../other.example/a": false, "https://files.example/%2e%2e/other.example/a": false,
	} {
		if err := c.Allows(address); (err == nil) != allowed {
			t.Errorf("%q gave %v", address, err)
		}
	}
}

func TestPlainHTTPIsForAMirrorOnLoopbackOnly(t *testing.T) {
	for address, secure := range map[string]bool{"https://mirror.example/a": true, "http://127.0.0.1:8/a": true, "http://[::1]/a": true, "http://mirror.example/a": false, "mirror": false} {
		t.Setenv(MirrorVariable, address)
		if _, err := NewClient(); (err == nil) != secure {
			t.Errorf("%q gave %v", address, err)
		}
	}
}

func TestSaveKeepsOnlyAVerifiedFile(t *testing.T) {
	const content = "the content"
	c := mirrored(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/files.example/moved":
			http.Redirect(w, r, "https://eu.cdn.example/good", http.StatusFound)
		case "/files.example/astray":
			http.Redirect(w, r, "https://other.example/good", http.StatusFound)
		case "/files.example/loop":
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
		case "/files.example/cut":
			w.Header().Set("Content-Length", fmt.Sprint(len(content)))
			_, _ = io.WriteString(w, content[:4])
		default:
			_, _ = io.WriteString(w, map[string]string{
				"/eu.cdn.example/good": content, "/files.example/short": content[:5], "/files.example/long": content + "!", "/files.example/other": "the CONTENT",
			}[r.URL.Path])
		}
	})
	file := File{Title: "a file", Size: int64(len(content)), Checksum: Checksum{SHA512, fmt.Sprintf("%X", sha512.Sum512([]byte(content)))}}
	dir := t.TempDir()
	for name, want := range map[string]string{
		"astray": `redirect was not followed: "other.example" is not one of the allowed hosts`, "loop": "too many redirects",
		"cut": "cut off after 4 bytes", "short": "cut off after 5 bytes", "long": "longer than 11 bytes", "other": "SHA-512 checksum is",
	} {
		file.URL = "https://files.example/" + name
		_, err := c.Save(t.Context(), file, dir, nil)
		testkit.Fails(t, err, want)
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Fatalf("%s left %v", name, left)
		}
	}
	file.URL = "https://files.example/moved"
	var last [2]int64
	path, err := c.Save(t.Context(), file, dir, func(done, total int64) { last = [2]int64{done, total} })
	testkit.Check(t, err)
	if saved, _ := os.ReadFile(path); string(saved) != content || last != [2]int64{11, 11} {
		t.Errorf("saved %q, with the progress %v", saved, last)
	}
	file.Checksum.Hex = ""
	_, err = c.Save(t.Context(), file, dir, nil)
	testkit.Fails(t, err, "not the published")
}

func TestRateLimits(t *testing.T) {
	for name, c := range map[string]struct {
		status   int
		header   map[string]string
		refusals int32
		// requests are those that two calls send, of which failures fail.
		requests, failures int32
	}{
		"a short pause is sat out":   {429, map[string]string{"Retry-After": "0"}, 2, 4, 0},
		"refusals without end":       {429, map[string]string{"Retry-After": "0"}, 99, 2 * maxAttempts, 2},
		"a long pause is remembered": {429, map[string]string{"Retry-After": "600"}, 1, 1, 2},
		"a date":                     {429, map[string]string{"Retry-After": time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)}, 1, 1, 2},
		"Modrinth's header":          {429, map[string]string{"X-Ratelimit-Reset": "600"}, 1, 1, 2},
		"the last of the allowance":  {200, map[string]string{"X-Ratelimit-Remaining": "0", "X-Ratelimit-Reset": "600"}, 1, 1, 1},
	} {
		var requests, failures atomic.Int32
		client := mirrored(t, func(w http.ResponseWriter, r *http.Request) {
			if requests.Add(1) <= c.refusals {
				for key, value := range c.header {
					w.Header().Set(key, value)
				}
				w.WriteHeader(c.status)
			}
			_, _ = io.Copy(w, r.Body)
		})
		for range 2 {
			echo, err := PostJSON[[]int](t.Context(), client, "https://files.example/", []int{7})
			if limit, ok := errors.AsType[*RateLimitError](err); ok && limit.Host == "files.example" {
				failures.Add(1)
			} else if err != nil || len(echo) != 1 {
				t.Errorf("%s: got %v, %v", name, echo, err)
			}
		}
		if requests.Load() != c.requests || failures.Load() != c.failures {
			t.Errorf("%s: %d requests and %d failures", name, requests.Load(), failures.Load())
		}
	}
}

func TestAMirrorsCopyOfAnotherHostIsRefused(t *testing.T) {
	const mirror = "http://127.0.0.1:1/cache"
	t.Setenv(MirrorVariable, mirror)
	client, err := NewClient("cdn.example.org")
	testkit.Check(t, err)
	for path, allowed := range map[string]bool{
		"/cdn.example.org/a.jar": true, "/blobs/a.jar": true, "/other.example/a.jar": false, "/cdn.example.org/../other.example/a.jar": false,
	} {
		if err := client.Allows(mirror + path); (err == nil) != allowed {
			t.Errorf("%s gave %v", path, err)
		}
	}
}
