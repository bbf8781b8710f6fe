package status

import (
	"context"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/health"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// frozenServer runs, as this process, and answers nothing.
type frozenServer struct{}

func (frozenServer) Status() wrapper.Status {
	return wrapper.Status{State: wrapper.Running, PID: os.Getpid(), Since: time.Unix(1, 0)}
}
func (frozenServer) Changed() <-chan struct{} { return nil }
func (frozenServer) Run(context.Context, string, console.Options) (console.Reply, error) {
	return console.Reply{}, console.ErrNoAnswer
}

func TestReport(t *testing.T) {
	const header = "[12:00:00] [main/INFO]: "
	const version = header + "Starting minecraft server version 1.21.4\n"
	for want, files := range map[string]map[string]string{
		"vanilla, release 1.21.4": {logs.Latest: version + header + "<Ann> This server is running Paper version 1\n"},
		// It has run past midnight.
		"Paper 1.21.4-7, release 1.21.4": {
			logs.Latest: header + "<Ann> hi\n", "logs/2026-01-02-1.log": version + header + "This server is running Paper version 1.21.4-7 (MC)\n",
			"logs/2026-01-01-1.log": header + "Starting minecraft server version 1.20\n",
		},
		"release from a ping": {},
	} {
		path := t.TempDir()
		testkit.WriteFiles(t, path, files)
		dir, err := folder.Open(path)
		testkit.Check(t, err)
		defer dir.Close()
		feed, ping := console.NewFeed(), func(context.Context) (join.Status, error) { return join.Status{Version: "from a\nping"}, nil }
		report := NewMonitor(t.Context(), Config{
			Server: frozenServer{}, Ping: ping, Logs: logs.NewReader(t.Context(), dir, feed, func() time.Time { return time.Time{} }),
			Health:  health.New(health.Config{Server: frozenServer{}, Disk: func() (health.Disk, error) { return health.Disk{Free: 1 << 40}, nil }}),
			Players: players.NewDirectory(t.Context(), dir, frozenServer{}, feed, ping),
		}).Report(t.Context())
		if report.Software.String() != want || !report.Health.Has(health.NotAnswering) || !report.Online.Unconfirmed {
			t.Errorf("want %s, got %+v", want, report)
		}
	}
}

func TestUsageCoversTheProcess(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("usage is read from /proc")
	}
	held := make([]byte, 64<<20)
	for i := range held {
		held[i] = 1
	}
	var m meter
	usage := m.usage(os.Getpid())
	if usage == nil || usage.Memory < int64(len(held)) || usage.CPU <= 0 || usage.Period > time.Hour {
		t.Errorf("got %+v", usage)
	}
	runtime.KeepAlive(held)
	if m.usage(0) != nil {
		t.Error("no process has a usage")
	}
}
