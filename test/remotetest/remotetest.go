// Package remotetest starts the servers that backups are uploaded to, all on loopback:
// stand-ins within the process, and under the peers tag a real MinIO and a real OpenSSH.
package remotetest

import (
	"crypto/ed25519"
	"io"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"

	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// The login of every S3 server here.
const (
	AccessKey = "ACCESSKEYOFTHETEST"
	SecretKey = "the-secret-key-of-the-test"
	bucket    = "worlds"
)

// A Server is running, and ends with its test.
type Server struct {
	Config remote.Config
	// Authorize adds a line to an SSH server's authorized_keys. It does nothing for S3.
	Authorize func(line string)
	// Dir is where an SSH server keeps the files. HostKeys are its public keys.
	Dir      string
	HostKeys []string
}

// Kind is a kind of server.
type Kind struct {
	Name  string
	Start func(testing.TB) Server
}

// Kinds returns every kind that the build's tags allow.
func Kinds() []Kind { return append([]Kind{{"s3", S3}, {"sftp", SFTP}}, realKinds()...) }

// Each runs a test against every kind.
func Each(t *testing.T, test func(*testing.T, Server)) {
	for _, kind := range Kinds() {
		t.Run(kind.Name, func(t *testing.T) { test(t, kind.Start(t)) })
	}
}

func s3At(endpoint string) Server {
	return Server{Authorize: func(string) {}, Config: remote.Config{
		URL: "s3://" + bucket + "/my server/backups", Endpoint: endpoint, AccessKey: AccessKey, SecretKey: SecretKey,
	}}
}

// S3 starts a stand-in that keeps its bucket in memory, and checks no signature.
func S3(t testing.TB) Server {
	memory := s3mem.New()
	testkit.Check(t, memory.CreateBucket(bucket))
	server := httptest.NewServer(gofakes3.New(memory).Server())
	t.Cleanup(server.Close)
	return s3At(server.URL)
}

// serve hands each connection to handle, until the test ends.
func serve(t testing.TB, handle func(net.Conn)) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	var running sync.WaitGroup
	var conns []net.Conn
	accepted := make(chan struct{})
	go func() {
		defer close(accepted)
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conns = append(conns, conn)
			running.Go(func() {
				defer conn.Close()
				handle(conn)
			})
		}
	}()
	t.Cleanup(func() {
		listener.Close()
		<-accepted
		for _, conn := range conns {
			conn.Close()
		}
		running.Wait()
	})
	return listener.Addr().String()
}

// Password is one that the SFTP stand-in takes.
const Password = "the-password-of-the-test"

// SFTP starts a stand-in that serves a temporary folder.
func SFTP(t testing.TB) Server {
	_, private, err := ed25519.GenerateKey(nil)
	testkit.Check(t, err)
	hostKey, err := ssh.NewSignerFromKey(private)
	testkit.Check(t, err)
	var authorized sync.Map
	unless := func(allowed bool) (*ssh.Permissions, error) {
		if !allowed {
			return nil, fs.ErrPermission
		}
		return nil, nil
	}
	config := &ssh.ServerConfig{
		PasswordCallback: func(_ ssh.ConnMetadata, typed []byte) (*ssh.Permissions, error) {
			return unless(string(typed) == Password)
		},
		PublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
			_, known := authorized.Load(string(key.Marshal()))
			return unless(known)
		},
	}
	config.AddHostKey(hostKey)
	home := t.TempDir()
	address := serve(t, func(conn net.Conn) { serveSFTP(conn, config, home) })
	return Server{
		Config: remote.Config{URL: "sftp://me@" + address + "/~/my%20backups", HostKey: ssh.FingerprintSHA256(hostKey.PublicKey())},
		Dir:    home + "/my backups", HostKeys: []string{string(ssh.MarshalAuthorizedKey(hostKey.PublicKey()))},
		Authorize: func(line string) {
			key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(line))
			testkit.Check(t, err)
			authorized.Store(string(key.Marshal()), true)
		},
	}
}

func serveSFTP(conn net.Conn, config *ssh.ServerConfig, home string) {
	_, channels, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for asked := range channels {
		channel, requests, err := asked.Accept()
		if err != nil {
			return
		}
		if request := <-requests; request == nil || request.Reply(request.Type == "subsystem", nil) != nil {
			return
		}
		if server, err := sftp.NewServer(channel, sftp.WithServerWorkingDirectory(home)); err == nil {
			_ = server.Serve() // It ends with the connection.
		}
	}
}

// Line is a connection to a server that a test can break.
type Line struct {
	// Server is reached through the line.
	Server
	// DropWithin cuts each new connection after a random number of bytes below it, if it is not zero.
	DropWithin atomic.Int64
	// Silent has new connections swallow everything.
	Silent atomic.Bool
	// Bytes counts what passed either way, and Drops the cuts.
	Bytes, Drops atomic.Int64
}

// Through puts a line before the server.
func (s Server) Through(t testing.TB) *Line {
	line := &Line{Server: s}
	field := &line.Config.URL
	if s.Config.Endpoint != "" {
		field = &line.Config.Endpoint
	}
	target, err := url.Parse(*field)
	testkit.Check(t, err)
	var connections atomic.Uint64
	*field = strings.Replace(*field, target.Host, serve(t, func(near net.Conn) {
		if line.Silent.Load() {
			_, _ = io.Copy(io.Discard, near)
			return
		}
		far, err := net.Dial("tcp", target.Host)
		if err != nil {
			return
		}
		var left atomic.Int64
		if left.Store(1 << 62); line.DropWithin.Load() > 0 {
			left.Store(rand.New(rand.NewPCG(connections.Add(1), 1)).Int64N(max(1, line.DropWithin.Load())))
		}
		var both sync.WaitGroup
		both.Go(func() { line.pass(far, near, &left) })
		line.pass(near, far, &left)
		both.Wait()
	}), 1)
	return line
}

func (l *Line) pass(to, from net.Conn, left *atomic.Int64) {
	defer to.Close()
	defer from.Close()
	for buffer := make([]byte, 32<<10); ; {
		count, err := from.Read(buffer)
		if over := left.Add(-int64(count)); over < 0 {
			l.Drops.Add(1)
			count, err = max(0, count+int(over)), io.EOF
		}
		l.Bytes.Add(int64(count))
		if _, failed := to.Write(buffer[:count]); err != nil || failed != nil {
			return
		}
	}
}
