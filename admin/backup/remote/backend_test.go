package remote_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/admin/backup/remote/backend"
	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/remotetest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// Every backend must pass this test.
func TestBackendsKeepTheContract(t *testing.T) {
	remotetest.Each(t, func(t *testing.T, server remotetest.Server) {
		b, ctx := newFixture(t, server).remote.Backend(), t.Context()
		lists := func(dir string, want ...string) {
			t.Helper()
			entries, err := b.List(ctx, dir)
			check(t, err)
			var got []string
			for _, entry := range entries {
				if entry.IsDir {
					got = append(got, entry.Name+"/")
				} else {
					got = append(got, fmt.Sprint(entry.Name, " ", entry.Size))
				}
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Fatalf("%s holds %.200q, want %.200q", dir, got, want)
			}
		}
		lists(".")
		data := backuptest.Noise(backuptest.Random(1), 300_000)
		check(t, b.Put(ctx, "a/deep/file", []byte("to be replaced")))
		check(t, b.Put(ctx, "a/deep/file", data))
		check(t, b.Put(ctx, "a/one", []byte{1}))
		check(t, b.Put(ctx, "ab/other", []byte{1, 2}))
		lists(".", "a/", "ab/")
		lists("a", "deep/", "one 1")
		lists("a/deep", "file 300000")
		lists("a/missing")
		for _, part := range [][2]int{{0, 300_000}, {0, 1}, {299_999, 300_000}, {32_767, 200_001}} {
			got := make([]byte, part[1]-part[0])
			if check(t, b.ReadAt(ctx, "a/deep/file", got, int64(part[0]))); !bytes.Equal(got, data[part[0]:part[1]]) {
				t.Errorf("the bytes %v differ", part)
			}
		}
		if err := b.ReadAt(ctx, "a/missing", make([]byte, 1), 0); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a missing file gave %v", err)
		}
		check(t, b.Remove(ctx, "a/one"))
		check(t, b.Remove(ctx, "a/one"))
		lists("a", "deep/")

		ended, cancel := context.WithCancel(ctx)
		cancel()
		if _, err := b.List(ended, "a"); err == nil {
			t.Error("a cancelled listing passed for a whole one")
		}

		// S3 lists 1000 names a page, and SFTP about 100.
		names := make([]string, 130)
		if server.Dir == "" {
			names = make([]string, 1010)
		}
		var puts errgroup.Group
		puts.SetLimit(8)
		for i := range names {
			names[i] = fmt.Sprintf("%04d 1", i)
			puts.Go(func() error { return b.Put(ctx, fmt.Sprintf("many/%04d", i), []byte{1}) })
		}
		check(t, puts.Wait())
		lists("many", names...)
	})
}

func TestHostKeysAreChecked(t *testing.T) {
	remotetest.Each(t, func(t *testing.T, server remotetest.Server) {
		if server.Dir == "" {
			return
		}
		home := t.TempDir()
		t.Setenv("HOME", home)
		key, err := remote.NewKey()
		check(t, err)
		try := func(hostKey string) error {
			config := server.Config
			config.HostKey = hostKey
			_, err := remote.Upload(t.Context(), config, key, remote.Source{}, remote.SyncOptions{})
			return err
		}
		// The owner follows each message in turn.
		err = try("")
		testkit.Fails(t, err, "is not known yet", "ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub")
		_, advised, _ := strings.Cut(err.Error(), "hostKey: ")
		testkit.Contains(t, server.Config.HostKey, advised)
		err = try(advised)
		testkit.Fails(t, err, "login was refused", "authorized_keys")
		server.Authorize(strings.Split(err.Error(), "\n")[1])
		check(t, try(advised))

		stranger := remotetest.SFTP(t).HostKeys[0]
		testkit.Fails(t, try(stranger), "is not the expected one", "another answers in its place")
		at, err := url.Parse(server.Config.URL)
		check(t, err)
		know := func(key string) {
			testkit.WriteFiles(t, home, map[string]string{".ssh/known_hosts": fmt.Sprintf("[%s]:%s %s", at.Hostname(), at.Port(), key)})
		}
		for _, known := range server.HostKeys {
			check(t, try(known))
			know(known)
			check(t, try(""))
		}
		testkit.Fails(t, try(stranger), "is not the expected one")
		know(stranger)
		testkit.Fails(t, try(""), "is not the expected one")
	})
}

func TestRefusalsNameTheCauseAndNoSecret(t *testing.T) {
	key, err := remote.NewKey()
	check(t, err)
	try := func(config remote.Config) error {
		_, err := remote.Upload(t.Context(), config, key, remote.Source{}, remote.SyncOptions{})
		return err
	}
	remotetest.Each(t, func(t *testing.T, server remotetest.Server) {
		config := server.Config
		switch filepath.Base(t.Name()) {
		case "minio":
			config.SecretKey = "a-wrong-secret"
			testkit.Fails(t, try(config), "does not accept the access key")
			fallthrough
		case "s3":
			config = server.Config
			config.URL = "s3://absent/x"
			testkit.Fails(t, try(config), "no bucket called absent")
			config = server.Config
			config.AccessKey, config.SecretKey = "", ""
			t.Setenv("AWS_SESSION_TOKEN", "")
			t.Setenv("AWS_ACCESS_KEY_ID", "")
			testkit.Fails(t, try(config), "no credentials")
			t.Setenv("AWS_ACCESS_KEY_ID", remotetest.AccessKey)
			t.Setenv("AWS_SECRET_ACCESS_KEY", remotetest.SecretKey+"\r")
			check(t, try(config))
		case "sftp":
			config.Password = remotetest.Password
			check(t, try(config))
			config.IdentityFile = os.DevNull
			testkit.Fails(t, try(config), "identityFile must be a private SSH key")
		}
	})
	quoting := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprintf(w, "<Error><Code>Odd</Code><Message>The key '%s' is not valid</Message></Error>", remotetest.AccessKey)
	}))
	defer quoting.Close()
	testkit.Fails(t, try(remote.Config{URL: "s3://worlds", Endpoint: quoting.URL, AccessKey: remotetest.AccessKey, SecretKey: "secret"}), "403", "The key '***' is not valid")
}

func TestASilentServerIsGivenUpAndASlowLineIsNot(t *testing.T) {
	line := remotetest.S3(t).Through(t)
	endpoint, err := url.Parse(line.Config.Endpoint)
	check(t, err)
	openWith := func(link backend.Link) backend.Backend {
		b, err := backend.S3{Endpoint: endpoint, Bucket: "worlds", AccessKey: "a", SecretKey: "b", Link: link}.Open()
		check(t, err)
		t.Cleanup(b.Close)
		return b
	}
	began := time.Now()
	check(t, openWith(backend.Link{UploadBytesPerSecond: 1 << 20}).Put(t.Context(), "slow", make([]byte, 300<<10)))
	if took := time.Since(began); took < 250*time.Millisecond {
		t.Errorf("300 KiB at 1 MiB a second took %v", took)
	}
	line.Silent.Store(true)
	testkit.Fails(t, openWith(backend.Link{Stall: 40 * time.Millisecond}).Put(t.Context(), "x", []byte{1}), "timeout")
}
