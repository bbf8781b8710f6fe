package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/remotetest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// remoteSettings returns the backups section for a server, with no schedule.
func remoteSettings(t *testing.T, server remotetest.Server) string {
	c := server.Config
	section, err := json.Marshal(map[string]string{
		"url": c.URL, "endpoint": c.Endpoint, "accessKey": string(c.AccessKey), "secretKey": string(c.SecretKey), "hostKey": c.HostKey,
	})
	testkit.Check(t, err)
	return "backups:\n  every: 0\n  reserveMiB: 0\n  remote: " + string(section) + "\n"
}

// onNewMachine runs a line of shell in dir, with nothing of the old machine but the bucket's login.
func onNewMachine(t *testing.T, dir, line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", "exec "+line)
	cmd.Dir, cmd.Env = dir, []string{
		"PATH=" + filepath.Dir(binary(t)) + ":" + os.Getenv("PATH"), "HOME=" + dir,
		"AWS_ACCESS_KEY_ID=" + remotetest.AccessKey, "AWS_SECRET_ACCESS_KEY=" + remotetest.SecretKey,
	}
	return cmd
}

// keptKey returns a new machine's folder that holds what "backup key" printed, and the command that the text gives.
func keptKey(t *testing.T, dir string) (machine, key, restore string) {
	machine, text := t.TempDir(), succeed(t, command(t, dir, "backup", "key"))
	testkit.WriteFiles(t, machine, map[string]string{"backup-key.txt": text})
	return machine, regexp.MustCompile(`AGE-SECRET-KEY-\w+`).FindString(text), regexp.MustCompile(`mcsteward backup restore .*`).FindString(text)
}

func sameFiles(t *testing.T, want map[string]string, dir string) {
	t.Helper()
	if diff := cmp.Diff(want, backuptest.Tree(t, dir)); diff != "" {
		t.Fatalf("%s differs:\n%s", dir, diff)
	}
}

func refusedWith(t *testing.T, cmd *exec.Cmd, parts ...string) {
	t.Helper()
	ended := finish(t, cmd)
	if testkit.Contains(t, ended.stdout+ended.stderr, parts...); ended.code == 0 {
		t.Errorf("%q did not fail", cmd.Args)
	}
}

func TestAServerComesBackFromTheRemoteAndTheKeyAlone(t *testing.T) {
	t.Parallel()
	remotetest.Each(t, func(t *testing.T, server remotetest.Server) {
		t.Parallel()
		dir := serverFolder(t, remoteSettings(t, server), "level-type=flat")
		s := startSandbox(t, dir)
		backuptest.SaveChunks(t, backuptest.Random(1), dir, "world/region/r.5.5.mca", 9000, backuptest.Indexes(40)...)
		testkit.WriteFiles(t, dir, map[string]string{"plugins/Shop/config.yml": "price: 3\n"})
		owner := s.as("owner")
		s.await("IMPORTANT: remote backups are encrypted")
		if server.Dir != "" {
			trouble := owner.awaitText("backup_list", nil, "login was refused")
			owner.call("server_diagnose", nil, "login was refused")
			owner.awaitText("server_status", nil, "Uploads to sftp://")
			testkit.Contains(t, s.cli("status"), "login was refused")
			server.Authorize(regexp.MustCompile(`restrict .*`).FindString(trouble))
		}
		owner.call("backup_create", nil)
		shown := owner.awaitText("backup_list", nil, "has every backup (1)") + owner.call("server_diagnose", nil) + owner.call("server_status", nil)
		testkit.Contains(t, s.cli("status"), "has every backup (1)", "mcsteward backup key")
		machine, key, restore := keptKey(t, dir)
		testkit.Lacks(t, s.cli("status"), "mcsteward backup key")
		testkit.Eventually(t, "the status drops the trouble", func() bool { return !strings.Contains(s.cli("status"), "refused") })
		owner.fails("fs_read", args{"path": ".mcsteward/backup.key"})

		// Beside the instance, all that only reads works.
		testkit.Contains(t, s.cli("backup", "list", "--remote"), "manual")
		testkit.Contains(t, s.cli("backup", "verify", "--remote"), "No damage")
		testkit.Contains(t, s.cli("backup", "upload"), "Uploaded 0 B", "give the running instance the change too", "reload --dir")
		refusedWith(t, command(t, dir, "backup", "restore", "latest"), "mcsteward is running", "--to")
		local := filepath.Join(t.TempDir(), "local")
		s.cli("backup", "restore", "latest", "--to", local)
		want := backuptest.Tree(t, local)
		if region := "world/region/r.5.5.mca"; want[region] != backuptest.Tree(t, dir)[region] || want["plugins/Shop/config.yml"] == "" {
			t.Errorf("the backup holds %v", want)
		}
		s.stop()
		testkit.Lacks(t, shown+s.output.String()+succeed(t, command(t, dir, "audit")), key, remotetest.SecretKey, remotetest.AccessKey)
		testkit.Check(t, os.RemoveAll(dir))

		testkit.Contains(t, succeed(t, onNewMachine(t, machine, restore)), "Restored the whole server", "backups.remote is set again")
		restored := filepath.Join(machine, "server")
		sameFiles(t, want, restored)
		refusedWith(t, onNewMachine(t, machine, restore), "needs an empty folder")

		// It runs, and its uploads start a series of their own under the same key.
		testkit.WriteFiles(t, restored, map[string]string{".mcsteward/config.yml": settings(remoteSettings(t, server))})
		s = startSandbox(t, restored)
		s.as("owner").call("backup_create", nil)
		s.cli("backup", "upload")
		testkit.Lacks(t, s.output.String(), "IMPORTANT")
		refusedWith(t, onNewMachine(t, machine, restore+" --to second"), "several series")
	})
}

func TestBackupsAreUsedWithNoInstance(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, remoteSettings(t, remotetest.S3(t)), "level-type=flat")
	run := func(words ...string) string {
		return succeed(t, command(t, dir, append([]string{"backup"}, words...)...))
	}
	refused := func(words string, parts ...string) {
		t.Helper()
		refusedWith(t, command(t, dir, strings.Fields("backup "+words)...), parts...)
	}
	testkit.Contains(t, run("list"), "There are no backups")
	refused("restore latest", "no backup")
	refused("verify", "nothing to verify")
	s := startSandbox(t, dir)
	const player, region = "world/playerdata/069a79f4-44e9-4726-a5be-fca90e38aaf5.dat", "world/region/r.5.5.mca"
	backuptest.SaveChunks(t, backuptest.Random(1), dir, region, 9000, backuptest.Indexes(40)...)
	testkit.WriteFiles(t, dir, map[string]string{
		"plugins/Shop/config.yml": "price: 3\n", player: testkit.Gzip("\x0a\x00\x00\x00"),
		"usercache.json": `[{"name":"Steve","uuid":"069a79f4-44e9-4726-a5be-fca90e38aaf5"}]`,
	})
	s.as("owner").call("backup_create", args{"label": "good"})
	s.stop()
	testkit.Lacks(t, run("upload"), "reload")
	want := backuptest.Tree(t, dir)
	testkit.Contains(t, run("list"), `label "good"`)

	archive, unpacked := filepath.Join(t.TempDir(), "server.tar.zst"), t.TempDir()
	run("export", "good", archive)
	refused("export good "+archive, "is there already")
	if piped := run("export", "--remote", "good", "-"); piped != testkit.ReadFile(t, archive) {
		t.Error("the export from the remote differs from the local one")
	}
	if _, err := exec.LookPath("zstd"); err == nil {
		succeed(t, onNewMachine(t, unpacked, "tar --zstd -xf "+archive))
		testkit.Contains(t, backuptest.Tree(t, unpacked)[region], want[region])
	}

	testkit.WriteFiles(t, dir, map[string]string{"plugins/Shop/config.yml": "price: 0\n", player: "ruined"})
	testkit.Contains(t, run("restore", "good", "--path", "plugins/Shop", "--dry-run"), "replace plugins/Shop/config.yml")
	testkit.Contains(t, testkit.ReadFile(t, dir, "plugins/Shop/config.yml"), "price: 0")
	run("restore", "good", "--path", "plugins/Shop")
	run("restore", "good", "--player", "steve")
	refused("restore good --path=", "--path is empty")
	refused("restore godo", "good")
	refused("restore", "restore NAME")
	refused("list --key AGE-SECRET-KEY-1ABC --remote", "--key takes a file")
	refused("remove good", "give this full name")

	// Local damage is named, and mended from the remote.
	packs, err := filepath.Glob(filepath.Join(dir, ".mcsteward", "backups", "packs", "*"))
	testkit.Check(t, err)
	for _, pack := range packs {
		if data := []byte(testkit.ReadFile(t, pack)); len(data) > 100_000 {
			data[len(data)/2]++
			testkit.Check(t, os.WriteFile(pack, data, 0o600))
		}
	}
	refused("verify", "Damaged: packs/", region)
	partial := t.TempDir()
	refused("restore good --to "+partial, "--skip-damaged")
	refusedWith(t, command(t, partial, "run", "--", binary(t), "sandbox"), "was not finished")
	testkit.Contains(t, run("restore", "good", "--to", partial, "--skip-damaged"), "except for these damaged files: "+region)
	testkit.Contains(t, run("upload"), "put back from the remote: 1")
	testkit.Contains(t, run("verify"), "No damage")

	// With the local backups gone too, the worlds come from the remote.
	testkit.Check(t, os.RemoveAll(filepath.Join(dir, ".mcsteward", "backups")))
	testkit.Check(t, os.Remove(filepath.Join(dir, region)))
	run("upload")
	testkit.Contains(t, run("restore", "good", "--remote"), "Restored")
	for _, name := range []string{region, player, "plugins/Shop/config.yml"} {
		if got := backuptest.Tree(t, dir)[name]; got != want[name] {
			t.Errorf("%s is %s, want %s", name, got, want[name])
		}
	}
}

func TestSecretsOfTheRemoteStayOutOfTheServerFolder(t *testing.T) {
	t.Parallel()
	for section, want := range map[string]string{
		`{remote: {url: "sftp://me@127.0.0.1:1/x", identityFile: plugins/id}}`: "move it into .mcsteward",
		`{remote: {url: "sftp://me:hunter2@127.0.0.1:1/x"}}`:                   "may hold no credentials",
		`{remote: "s3://id:hunter2@worlds"}`:                                   "remote",
		`{dir: "me@nas:backups"}`:                                              "remote: {url:",
	} {
		ended := finish(t, command(t, serverFolder(t, "backups: "+section+"\n", ""), "check"))
		testkit.Contains(t, ended.stderr, want)
		testkit.Lacks(t, ended.stderr+ended.stdout, "hunter2")
	}
	dir := serverFolder(t, "", "")
	refusedWith(t, onNewMachine(t, dir, "mcsteward backup key >key.txt"), "must not be saved in the server folder")
}
