//go:build unix

package sleep

import (
	"context"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

const server = `echo '[10:00:00] [Server thread/INFO]: Done (0.1s)! For help, type "help"'; while read line; do [ "$line" = stop ] && exit; done`

// asleep returns a sleeper whose server has gone to sleep. The test makes its checks by hand.
func asleep(t *testing.T) *Sleeper {
	dir, err := folder.Open(t.TempDir())
	testkit.Check(t, err)
	t.Cleanup(func() { _ = dir.Close() })
	supervisor := wrapper.New(wrapper.Config{
		Dir: dir.Dir(), Feed: console.NewFeed(), Policy: wrapper.DefaultPolicy,
		Command: func(context.Context) (launch.Command, error) {
			return launch.Command{Args: []string{"sh", "-c", server}}, nil
		},
	})
	t.Cleanup(supervisor.Close)
	testkit.Check(t, supervisor.Start())
	supervisor.AwaitSettled(t.Context())
	if !supervisor.Sleep() || !supervisor.AwaitSettled(t.Context()).Asleep {
		t.Fatalf("the server is %+v", supervisor.Status())
	}
	s := New(Config{Folder: dir, Server: supervisor, Maintenance: &job.Lock{}, After: func() time.Duration { return time.Hour }})
	s.address = "127.0.0.1:0"
	t.Cleanup(s.FreePort)
	return s
}

func TestAWakeWaitsForMaintenance(t *testing.T) {
	s := asleep(t)
	_, release, err := s.config.Maintenance.TryAcquire(t.Context(), "a restore")
	testkit.Check(t, err)
	testkit.Fails(t, s.Wake("a test"), "a restore is already under way", "wakes by itself")
	if s.whileAsleep(); !s.config.Server.Status().State.Down() {
		t.Fatal("it woke during the restore")
	}
	release()
	if s.whileAsleep(); s.config.Server.AwaitSettled(t.Context()).State != wrapper.Running {
		t.Error("it did not wake after the restore")
	}
}

func TestAStopOutranksAWakeThatWaits(t *testing.T) {
	s := asleep(t)
	_, release, err := s.config.Maintenance.TryAcquire(t.Context(), "a backup")
	testkit.Check(t, err)
	testkit.Fails(t, s.Wake("a test"), "a backup")
	s.config.Server.Stop()
	release()
	if s.whileAsleep(); !s.config.Server.Status().State.Down() || s.listener != nil {
		t.Errorf("the server is %+v", s.config.Server.Status())
	}
}
