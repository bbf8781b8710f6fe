//go:build peers && linux

package remotetest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func realKinds() []Kind { return []Kind{{"minio", MinIO}, {"openssh", OpenSSH}} }

func program(t testing.TB, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%v; .ci/run installs it", err)
	}
	return path
}

// MinIO starts a real MinIO, with its console and its check for updates off.
func MinIO(t testing.TB) Server {
	address, dir := "127.0.0.1:"+strconv.Itoa(testkit.FreePort(t)), t.TempDir()
	server := exec.Command(program(t, "minio"), "server", "--quiet", "--address", address, filepath.Join(dir, "data"))
	server.Env = []string{"HOME=" + dir, "MINIO_ROOT_USER=" + AccessKey, "MINIO_ROOT_PASSWORD=" + SecretKey, "MINIO_BROWSER=off", "MINIO_UPDATE=off", "MINIO_CI_CD=on"}
	testkit.Check(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill() // Only its end matters.
		_ = server.Wait()
	})
	client, err := minio.New(address, &minio.Options{Creds: credentials.NewStaticV4(AccessKey, SecretKey, ""), MaxRetries: 1})
	testkit.Check(t, err)
	testkit.Eventually(t, "MinIO takes a bucket", func() bool { return client.MakeBucket(context.Background(), bucket, minio.MakeBucketOptions{}) == nil })
	return s3At("http://" + address)
}

// OpenSSH serves each connection with a real sshd, which admits one user by the keys that the test authorizes.
func OpenSSH(t testing.TB) Server {
	sshd, dir := program(t, "sshd"), t.TempDir()
	// As root, sshd would need an account and a folder of its own on this machine. In a user namespace it takes itself for nobody.
	me, err := user.Current()
	var unprivileged *syscall.SysProcAttr
	if os.Geteuid() == 0 {
		nobody := []syscall.SysProcIDMap{{ContainerID: 65534, HostID: 0, Size: 1}}
		unprivileged = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER, UidMappings: nobody, GidMappings: nobody}
		me, err = user.LookupId("65534")
	}
	command := func(args ...string) *exec.Cmd {
		command := exec.Command(sshd, append(args, "-f", filepath.Join(dir, "sshd_config"))...)
		command.SysProcAttr = unprivileged
		return command
	}
	testkit.Check(t, err)
	server := Server{Dir: filepath.Join(dir, "backups")}
	settings := fmt.Sprintf("AuthorizedKeysFile %s/authorized_keys\nStrictModes no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nSubsystem sftp internal-sftp\n", dir)
	for _, kind := range []string{"ed25519", "ecdsa"} {
		key := filepath.Join(dir, kind)
		testkit.Check(t, exec.Command(program(t, "ssh-keygen"), "-q", "-N", "", "-t", kind, "-f", key).Run())
		settings += "HostKey " + key + "\n"
		server.HostKeys = append(server.HostKeys, testkit.ReadFile(t, key+".pub"))
	}
	testkit.WriteFiles(t, dir, map[string]string{"sshd_config": settings})
	if output, err := command("-t").CombinedOutput(); err != nil {
		t.Fatalf("sshd cannot run here: %v: %s", err, output)
	}
	fingerprint, err := exec.Command("ssh-keygen", "-lf", filepath.Join(dir, "ed25519.pub")).Output()
	testkit.Check(t, err)
	address := serve(t, func(conn net.Conn) {
		one := command("-i", "-e")
		socket, err := conn.(*net.TCPConn).File()
		if err != nil {
			return
		}
		defer socket.Close()
		one.Stdin, one.Stdout = socket, socket
		_ = one.Run() // It ends with the connection.
	})
	server.Config = remote.Config{URL: "sftp://" + me.Username + "@" + address + server.Dir, HostKey: string(fingerprint)}
	server.Authorize = func(line string) {
		earlier, _ := os.ReadFile(filepath.Join(dir, "authorized_keys")) // At first there is none.
		testkit.WriteFiles(t, dir, map[string]string{"authorized_keys": string(earlier) + line + "\n"})
	}
	return server
}
