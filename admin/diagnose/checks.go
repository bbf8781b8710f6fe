package diagnose

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/admin/worlds"
)

// The game itself warns below fullDisk. A save of a busy world can take lowDisk.
const fullDisk, lowDisk = 64 << 20, 512 << 20

// DiskCheck reports a disk that is full or nearly so, under the server folder or a world.
// freeSpace is folder.FreeSpace.
func DiskCheck(dir *folder.Folder, freeSpace func(dir string) (int64, error)) Check {
	return func(context.Context, status.Report) ([]Finding, error) {
		least, err := freeSpace(dir.Dir())
		if err != nil {
			return nil, err
		}
		where := "the server folder"
		found, _ := worlds.Find(dir) // Without them, the server folder is still worth a look.
		for _, world := range found {
			// Two readings of one busy disk differ a little.
			if free, err := freeSpace(world.Path); err == nil && free < least-fullDisk {
				least, where = free, "the world "+world.Name
			}
		}
		if least >= lowDisk {
			return nil, nil
		}
		f := Finding{Kind: DiskFull, Next: freeDiskSteps, Cause: fmt.Sprintf("The disk of %s has only %s free.", where, humanize.IBytes(uint64(max(least, 0))))}
		if least < fullDisk {
			f.Severity, f.Cause = Broken, f.Cause+" Saves may fail."
		}
		return []Finding{f}, nil
	}
}

// WhitelistCheck reports a whitelist that is on with no person on it. admission is a players.Directory's.
func WhitelistCheck(admission func() (players.Admission, error)) Check {
	return func(context.Context, status.Report) ([]Finding, error) {
		who, err := admission()
		if err != nil || !who.WhitelistOn || who.Listed > 0 {
			return nil, err
		}
		f := Finding{Kind: Joining, Severity: Broken, Cause: "The whitelist is on and no person is on it, so everyone is turned away.",
			Next: steps{{Action: RunCommand, Target: "whitelist add NAME", Detail: "for each player, with their name for NAME"}}}
		if who.Operators > 0 {
			f.Severity, f.Cause = Warning, "The whitelist is on and no person is on it, so only operators can join."
		}
		return []Finding{f}, nil
	}
}
