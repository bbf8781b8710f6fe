package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func newKey(t testing.TB) Key {
	key, err := NewKey()
	testkit.Check(t, err)
	return key
}

func TestURLs(t *testing.T) {
	for text, want := range map[string]location{
		"s3://worlds":                  {isS3: true, host: "worlds"},
		" S3://worlds/a/b/ ":           {isS3: true, host: "worlds", path: "a/b"},
		"sftp://me@nas/srv/my backups": {user: "me", host: "nas:22", path: "/srv/my backups"},
		"sftp://me@[::1]:23/~/backups": {user: "me", host: "[::1]:23", path: "./backups"},
		"sftp://me@nas":                {user: "me", host: "nas:22", path: "."},
	} {
		if got, err := parseURL(text); err != nil || got != want {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestBadSettingsAreExplainedAndNotQuoted(t *testing.T) {
	for config, want := range map[Config]string{
		{URL: "me@nas:backups"}:                           "sftp://me@nas/~/backups",
		{URL: "sftp://me@nas:backups"}:                    "not understood",
		{URL: "sftp://nas/backups"}:                       "needs a user",
		{URL: "sftp://me:hunter2@nas/x"}:                  "no credentials",
		{URL: "s3://id:hunter2/x@worlds"}:                 "not understood",
		{URL: "s3://hunter2@worlds"}:                      "no credentials",
		{URL: "s3://worlds?secret=hunter2"}:               "keys of their own",
		{URL: "https://s3.example.com/worlds"}:            "under endpoint",
		{URL: "s3://localhost:9000/worlds"}:               "under endpoint",
		{URL: "s3://worlds", Endpoint: "a:hunter2@b"}:     "endpoint must",
		{URL: "s3://worlds", Endpoint: "example.com/abc"}: "no bucket",
		{URL: "s3://worlds", SecretKey: "hunter2"}:        "go together",
		{URL: "s3://worlds", Password: "hunter2"}:         "for sftp",
		{URL: "sftp://me@nas", HostKey: "hunter2"}:        "SHA256:",
		{URL: "s3://worlds", UploadKiBPerSecond: -1}:      "no limit",
		{Region: "eu"}: "url is missing",
	} {
		err := config.Validate()
		testkit.Fails(t, err, want)
		testkit.Lacks(t, err.Error(), "hunter2")
	}
}

func TestSecretsDoNotPrint(t *testing.T) {
	key, config := newKey(t), Config{AccessKey: "hunter2", SecretKey: "hunter2", Password: "hunter2"}
	var all bytes.Buffer
	fmt.Fprintf(&all, "%v %+[1]v %#[1]v %v %#[2]v", config, key)
	testkit.Check(t, json.NewEncoder(&all).Encode([]any{config, key}))
	testkit.Check(t, yaml.NewEncoder(&all).Encode(config))
	slog.New(slog.NewTextHandler(&all, nil)).Info("", "config", config, "key", key)
	testkit.Lacks(t, all.String(), "hunter2", "AGE-SECRET")
}

func TestAKeyIsReadHoweverItWasKept(t *testing.T) {
	key := newKey(t)
	text := key.Reveal()
	for _, saved := range []string{
		text, "\ufeff# a note\r\n" + text + "\r\n", strings.ToLower(text), `key: "` + text + `"`, text[:40] + "\n  " + text[40:] + "\nmore words",
		"\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00", text + "\n" + text,
	} {
		if got, err := ReadKey(strings.NewReader(saved)); err != nil || got.Reveal() != text {
			t.Errorf("%q gave %v", saved, err)
		}
	}
	for saved, want := range map[string]string{"": "no whole key", text[:70]: "no whole key", text[:30] + "B" + text[31:]: "wrong or missing character", text + "\n" + newKey(t).Reveal(): "several"} {
		_, err := ReadKey(strings.NewReader(saved))
		testkit.Fails(t, err, want)
	}
}

func TestADamagedKeyIsNotReplaced(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{KeyFile: "AGE-SECRET-KEY-1ABC"})
	_, _, err := EnsureKey(dir)
	testkit.Fails(t, err, KeyFile)
	testkit.Contains(t, testkit.ReadFile(t, dir, KeyFile), "1ABC")
}

// Backups that were made under a key are found, and logged in to, by what follows from it. That may never change.
func TestWhatFollowsFromAKeyStaysTheSame(t *testing.T) {
	key, err := ReadKey(strings.NewReader("AGE-SECRET-KEY-1" + strings.Repeat("GFPYYSJZ", 6) + "GFPQ4EGAEX"))
	testkit.Check(t, err)
	testkit.Contains(t, key.ID()+" "+key.AuthorizedKey(), "b3c6a9c1 restrict ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIO/exnyPhb/fyltLe6pqJHVUYRtHQW2g8wuaPwIyuOx8")
}

func FuzzSettings(f *testing.F) {
	f.Add("s3://worlds/a", "example.com:9000", "")
	f.Add("sftp://me@[::1]:22/~/a", "", "256 SHA256:"+strings.Repeat("a", 43)+" root@nas")
	f.Fuzz(func(t *testing.T, url, endpoint, hostKey string) {
		if config := (Config{URL: url, Endpoint: endpoint, HostKey: hostKey}); config.Validate() == nil && config.IsSet() {
			if at, _ := parseURL(url); at.host == "" || strings.Contains("/"+at.path+"/", "/../") {
				t.Errorf("%q gave %+v", url, at)
			}
		}
	})
}

func FuzzKeyAndLedger(f *testing.F) {
	f.Add([]byte(newKey(f).Reveal()))
	f.Add([]byte(`{"copy":"c","own":{"packs/a":true},"remoteOnly":{},"held":{},"flawed":null}`))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		if key, err := ReadKey(bytes.NewReader(data)); err == nil && len(key.ID()) != 8 {
			t.Error("the key has no id")
		}
		testkit.Check(t, os.WriteFile(filepath.Join(dir, ledgerFile), data, 0o600))
		if l := loadLedger(dir, "c"); l.Own == nil || l.RemoteOnly == nil || l.Held == nil || l.Flawed == nil {
			t.Errorf("got %+v", l)
		}
	})
}

// Any part of a file reads as it was, or as zeros with a word that it is not authentic.
func FuzzSealedFile(f *testing.F) {
	for _, size := range []uint32{1, chunkBytes - 1, chunkBytes, chunkBytes + 1, 2 * chunkBytes, 3*chunkBytes + 7} {
		f.Add(size, size/3, size, uint32(0), []byte{}, uint32(0))
		f.Add(size, uint32(0), size, size/2, []byte("junk"), uint32(0))
		f.Add(size, uint32(0), size, uint32(0), []byte{}, uint32(tagBytes+1))
	}
	key, noise := newKey(f), backuptest.Noise(backuptest.Random(1), 4*chunkBytes)
	f.Fuzz(func(t *testing.T, size, offset, count, junkAt uint32, junk []byte, cut uint32) {
		plain := noise[:int(size)%len(noise)]
		var buffer bytes.Buffer
		testkit.Check(t, key.seal(&buffer, bytes.NewReader(plain)))
		if got := int64(buffer.Len()); got != sealedSize(int64(len(plain))) || plainSize(got) != int64(len(plain)) {
			t.Fatalf("%d bytes were sealed in %d", len(plain), got)
		}
		sealed := bytes.Clone(buffer.Bytes())
		copy(sealed[int(junkAt)%len(sealed):], junk)
		sealed = sealed[:len(sealed)-int(cut)%len(sealed)]
		file := sealedFile{key: key, size: int64(len(sealed)), fetch: func(_ context.Context, data []byte, offset int64) error {
			copy(data, sealed[offset:offset+int64(len(data))])
			return nil
		}}
		from := min(int64(offset), plainSize(file.size))
		got := make([]byte, min(int64(count), plainSize(file.size)-from))
		authentic, err := file.readAt(t.Context(), got, from)
		testkit.Check(t, err)
		for i, b := range got {
			if b != plain[from+int64(i)] && (authentic || b != 0) {
				t.Fatalf("byte %d is wrong, and authentic is %v", i, authentic)
			}
		}
		if !authentic && bytes.Equal(sealed, buffer.Bytes()) {
			t.Error("a sound file was refused")
		}
	})
}
