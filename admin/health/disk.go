package health

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
)

// The game itself warns below fullDisk. A save of a busy world can take lowDisk.
const fullDisk, lowDisk = 64 << 20, 512 << 20

// Disk is the room on one disk.
type Disk struct {
	// Where is "the server folder" or "the world NAME".
	Where string
	// Free is in bytes.
	Free int64
}

// FullestDisk looks under the server's folder and each world. freeSpace is folder.FreeSpace.
func FullestDisk(dir *folder.Folder, freeSpace func(dir string) (int64, error)) (Disk, error) {
	free, err := freeSpace(dir.Dir())
	if err != nil {
		return Disk{}, err
	}
	disk := Disk{"the server folder", free}
	found, _ := worlds.Find(dir) // Without them, the server folder is still worth a look.
	for _, world := range found {
		// Two readings of one busy disk differ a little.
		if free, err := freeSpace(world.Path); err == nil && free < disk.Free-fullDisk {
			disk = Disk{"the world " + world.Name, free}
		}
	}
	return disk, nil
}

// problem has a margin for a disk that was low, so that the verdict does not flicker.
func (d Disk) problem(wasLow bool) (Problem, bool) {
	problem := Problem{Condition: DiskLow, Urgent: d.Free < fullDisk, Text: fmt.Sprintf("The disk of %s has only %s free.", d.Where, humanize.IBytes(uint64(max(d.Free, 0))))}
	if problem.Urgent {
		problem.Text += " Saves may fail."
	}
	return problem, d.Free < lowDisk || wasLow && d.Free < lowDisk+fullDisk
}
