package diagnose

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/brief"
)

// maxOwnershipEntries bounds the search, which goes level by level, in a world of many thousand files.
const maxOwnershipEntries = 3000

// OwnershipCheck reports what the server must write but may not, as after a start with sudo.
// It looks at the worlds, the logs, the lists of players and the plugins' folders.
func OwnershipCheck(dir *folder.Folder) Check {
	return func(ctx context.Context, report status.Report) ([]Finding, error) {
		root, err := dir.Stat(".")
		if err != nil {
			return nil, err
		}
		isBlocked := blockedTest(dir.Dir(), root, !report.LastStarted().IsZero())
		if isBlocked == nil {
			return nil, nil
		}
		var blocked []string
		queue := []string{".", "logs", "logs/latest.log", "ops.json", "whitelist.json", "usercache.json", "banned-players.json", "banned-ips.json", "config"}
		if entries, err := dir.ReadDir("plugins"); err == nil {
			for _, entry := range entries {
				if entry.IsDir() {
					queue = append(queue, path.Join("plugins", entry.Name()))
				}
			}
		}
		for _, name := range queue {
			if info, err := dir.Stat(name); err == nil && isBlocked(name, info) {
				blocked = append(blocked, name)
			}
		}
		found, _ := worlds.Find(dir) // The log tells of a server.properties that cannot be read.
		queue = nil
		for _, world := range found {
			if info, err := dir.Stat(world.Name); err == nil && isBlocked(world.Name, info) {
				blocked = append(blocked, world.Name)
			} else if err == nil {
				queue = append(queue, world.Name)
			}
		}
		for seen := 0; len(queue) > 0 && seen < maxOwnershipEntries && ctx.Err() == nil; queue = queue[1:] {
			entries, _ := dir.ReadDir(queue[0]) // What cannot be listed was reported as blocked, or is gone.
			for _, entry := range entries[:min(len(entries), maxOwnershipEntries-seen)] {
				seen++
				name := path.Join(queue[0], entry.Name())
				switch info, err := entry.Info(); {
				case err != nil || entry.Name() == "datapacks" || !entry.IsDir() && !entry.Type().IsRegular():
				case isBlocked(name, info):
					blocked = append(blocked, name)
				case entry.IsDir():
					queue = append(queue, name)
				}
			}
		}
		if len(blocked) == 0 {
			return nil, nil
		}
		if blocked[0] == "." {
			blocked[0] = "its own folder"
		}
		names := strings.Join(strings.Fields(brief.List(blocked, 4)), " ")
		return []Finding{{Kind: Permissions, Severity: Broken, Next: ownershipSteps,
			Cause: fmt.Sprintf("The server may not write %s. Another user owns them, as after a start with sudo, or they are read-only.", names)}}, nil
	}
}
