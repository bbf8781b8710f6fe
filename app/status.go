package app

import (
	"context"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/wrapper"
)

// describe gives the server's lines of `mcsteward status`. It sends no command, so it never waits.
func (in *Instance) describe() string {
	report := in.parts.Monitor.Glance(context.Background())
	text := "Server:       " + string(report.State)
	if report.Detail != "" {
		text += "; " + report.Detail
	}
	text += "\nHealth:       " + strings.ReplaceAll(in.parts.Health.Refresh().String(), "\n", "\n              ")
	if software := report.Software.String(); software != "" {
		text += "\nSoftware:     " + software
	}
	if report.State == wrapper.Running {
		text += "\nPlayers:      " + report.Online.String()
	}
	if report.LastExit != nil {
		text += "\nLast exit:    " + report.LastExit.String()
	}
	text += "\nBackups:      " + in.parts.Backups.Health().WithoutProblems()
	if waiting := len(in.approvals.Waiting()); waiting > 0 {
		text += fmt.Sprintf("\nApprovals:    %d waiting; mcsteward approve lists them", waiting)
	}
	return text + in.describeUnattended()
}

// gauges are the server's metrics. They too send no command, which would fill the log at each scrape.
func (in *Instance) gauges() []mcp.Gauge {
	report := in.parts.Monitor.Glance(context.Background())
	up := 0.0
	if report.State == wrapper.Running {
		up = 1
	}
	gauges := []mcp.Gauge{
		{Name: "server_up", Help: "1 while the game server takes players.", Value: up},
		{Name: "server_players", Help: "Players online, by the server's log.", Value: float64(report.Online.Count)},
	}
	backups := in.parts.Backups.Health()
	healthy := 0.0
	if backups.Recent && len(backups.Problems) == 0 {
		healthy = 1
	}
	gauges = append(gauges, mcp.Gauge{Name: "backup_healthy", Help: "1 while there is a recent good backup, and nothing is wrong with the backups.", Value: healthy})
	if usage := report.Usage; usage != nil {
		gauges = append(gauges,
			mcp.Gauge{Name: "server_resident_bytes", Help: "Resident memory of the game server's process group.", Value: float64(usage.Memory)},
			mcp.Gauge{Name: "server_cpu_cores", Help: "Cores that it used over the last seconds.", Value: usage.CPU})
	}
	return append(gauges, in.healthGauges()...)
}
