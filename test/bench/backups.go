package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/test/bigworld"
)

// backupRounds is how often the short snapshots are repeated. The first snapshot and the restore run once.
const backupRounds = 3

var savingOffPattern = regexp.MustCompile(`Saving was off for (\S+)\.`)

// worldOptions say what the backup and world rows work on.
type worldOptions struct {
	chunksFrom string
	mebibytes  int
	// chunks is the size of the world for the world rows.
	chunks int
	// memoryOnly leaves restic out, which saves a third of the space and most of the time.
	memoryOnly bool
}

// A cost is what one snapshot or restore took.
type cost struct {
	wall, cpu, savingOff time.Duration
	// added is the growth of the store, and peak the process's resident memory, in bytes.
	added, peak int64
}

// A contest is mcsteward and restic on the same server folder.
type contest struct {
	*steward
	client     *client
	world      *bigworld.World
	repository string
}

func newContest(t *trial) contest {
	source, err := bigworld.Load(t.worldOptions.chunksFrom)
	t.require(err == nil, "%v; name a real world with -chunks-from", err)
	c := contest{steward: t.startSandboxSteward(flatWorld), repository: t.folder()}
	c.client = c.overHTTPS()
	c.world, err = source.Write(filepath.Join(c.dir, "world"), source.ChunksFor(int64(t.worldOptions.mebibytes)<<20), t.seed)
	t.check(err)
	return c
}

// measureMemory makes a first snapshot, one of 1 % and one of no change, and restores the last.
func (c contest) measureMemory() {
	c.snapshot(1)
	_, _, err := c.world.Rewrite(0.01, c.t.seed+1)
	c.t.check(err)
	c.snapshot(1)
	c.snapshot(1)
	peak := c.peakResident()
	c.stop()
	want, _ := c.chunks(c.world.Dir)
	c.t.check(os.RemoveAll(c.world.Dir))
	restore := c.restored(want, c.restoreLatest)
	work := fmt.Sprintf("at %d MiB (%d chunks)", c.t.worldOptions.mebibytes, c.world.Chunks)
	c.t.report(under("Peak memory in three snapshots "+work, peak, 200))
	c.t.report(under("Peak memory in a full restore "+work, mebibytes(restore.peak), 200))
}

func (c contest) restoreLatest(to string) cost {
	return c.measured(c.t.binary, "backup", "restore", "latest", "--to", to)
}

// measureBackup backs up a running server by turns with restic, and then restores it with both.
func measureBackup(t *trial) {
	options, c := t.worldOptions, newContest(t)
	if options.memoryOnly {
		c.measureMemory()
		return
	}
	c.restic("init")
	size := fmt.Sprintf("%g GiB", float64(options.mebibytes)/1024)
	if options.mebibytes%1024 != 0 {
		size = fmt.Sprintf("%d MiB", options.mebibytes)
	}

	ours, theirs := c.both(options.mebibytes)
	_, chunkBytes := c.chunks(c.world.Dir)
	t.require(min(ours.added, theirs.added) > chunkBytes*95/100, "chunks of %d bytes were stored in %d and %d, so they are not distinct", chunkBytes, ours.added, theirs.added)
	t.report(timeRow(fmt.Sprintf("First snapshot of %s (%d chunks)", size, c.world.Chunks), []cost{ours}, []cost{theirs}, 1))
	first := within("Space for it", mebibytes(ours.added), mebibytes(theirs.added), "restic", 1)
	first.result = fmt.Sprintf("%.4fx of it", float64(ours.added)/float64(theirs.added)) // Both are close to the chunks' own size.
	t.report(first)
	theirPeak := theirs.peak

	var changed, unchanged [2][]cost
	var added [2]int64
	var rewritten int64
	var savingOff timings
	for round := range backupRounds {
		_, bytes, err := c.world.Rewrite(0.01, t.seed+uint64(round)+1)
		t.check(err)
		ours, theirs := c.both(options.mebibytes / 2)
		changed[0], changed[1] = append(changed[0], ours), append(changed[1], theirs)
		added[0], added[1], rewritten, savingOff = added[0]+ours.added, added[1]+theirs.added, rewritten+bytes, append(savingOff, ours.savingOff)
		theirPeak = max(theirPeak, theirs.peak)
		ours, theirs = c.both(1)
		unchanged[0], unchanged[1] = append(unchanged[0], ours), append(unchanged[1], theirs)
	}
	space := within("Space added when 1 % of the chunks are rewritten", mebibytes(added[0]/backupRounds), mebibytes(added[1]/backupRounds), "restic", 0.1)
	space.ours += fmt.Sprintf(" (the chunks have %v)", mebibytes(rewritten/backupRounds))
	t.report(space)
	t.report(timeRow("Time for that snapshot", changed[0], changed[1], 0.5))
	t.report(under("Time with saving off in it, the longest", millis(savingOff.percentile(100)), 2000))
	t.report(timeRow("Snapshot with no change", unchanged[0], unchanged[1], 0.5))

	peak := c.peakResident()
	c.stop()
	want, _ := c.chunks(c.world.Dir)
	t.check(os.RemoveAll(c.world.Dir))
	ours = c.restored(want, c.restoreLatest)
	theirs = c.restored(want, func(to string) cost { return c.restic("restore", "latest", "--target", to) })
	t.report(timeRow("Full restore", []cost{ours}, []cost{theirs}, 1))
	peak.value = max(peak.value, mebibytes(ours.peak).value)
	memory := under("Peak memory in all of these, at "+size, peak, 200)
	memory.theirs = fmt.Sprint("restic ", mebibytes(max(theirPeak, theirs.peak)))
	t.report(memory)
}

func timeRow(work string, ours, theirs []cost, multiple float64) row {
	medians := func(costs []cost) cost {
		var walls, cpus timings
		for _, c := range costs {
			walls, cpus = append(walls, c.wall), append(cpus, c.cpu)
		}
		return cost{wall: walls.median(), cpu: cpus.median()}
	}
	our, their := medians(ours), medians(theirs)
	return withCPU(within(work, millis(our.wall), millis(their.wall), "restic", multiple), our, their)
}

// both makes a snapshot with each. Either may write up to so many mebibytes.
func (c contest) both(mayWrite int) (ours, theirs cost) {
	ours = c.snapshot(mayWrite)
	c.prepareToWrite(mayWrite)
	sizeBefore := c.sizeOf(c.repository)
	theirs = c.restic("backup", "--exclude", ".mcsteward", "--exclude", "logs", ".")
	theirs.added = c.sizeOf(c.repository) - sizeBefore
	return ours, theirs
}

func (c contest) snapshot(mayWrite int) (ours cost) {
	store := filepath.Join(c.dir, ".mcsteward", "backups")
	c.prepareToWrite(mayWrite)
	sizeBefore, cpuBefore, result := c.sizeOf(store), c.cpuTime(), ""
	ours.wall = timed(func() {
		// A call that takes long returns before its job has ended.
		for result = c.client.call("backup_create", nil, ""); !strings.Contains(result, "Made and verified"); c.t.sleep(100 * time.Millisecond) {
			result = c.client.call("backup_list", nil, "")
			c.t.require(strings.Contains(result, "under way") || strings.Contains(result, "Made and verified"), "the backup failed: %s", result)
		}
	})
	ours.cpu, ours.added = c.cpuTime()-cpuBefore, c.sizeOf(store)-sizeBefore
	match := savingOffPattern.FindStringSubmatch(result)
	c.t.require(match != nil, "saving was not turned off: %s", result)
	var err error
	ours.savingOff, err = time.ParseDuration(match[1])
	c.t.check(err)
	return ours
}

// prepareToWrite flushes the disk, and touches free memory. A virtual machine may have handed that back to its host, which slows whoever writes first.
func (c contest) prepareToWrite(mebibytes int) {
	c.t.shell(c.t.scratch, fmt.Sprintf("sync -f . && dd if=/dev/zero of=filler bs=1M count=%d && rm filler", min(mebibytes, 4096)))
}

func (c contest) restic(args ...string) cost {
	return c.measured("restic", append([]string{"--quiet", "--repo", filepath.Join(c.repository, "restic"), "--cache-dir", filepath.Join(c.t.scratch, "restic-cache")}, args...)...)
}

func (c contest) measured(program string, args ...string) (spent cost) {
	cmd := exec.CommandContext(c.t.ctx, program, args...)
	cmd.Dir, cmd.Env = c.dir, append(os.Environ(), "RESTIC_PASSWORD=benchmark")
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	began, ended := time.Now(), make(chan error, 1)
	c.t.check(cmd.Start())
	go func() { ended <- cmd.Wait() }()
	// The kernel's own figure for a child's peak starts from its parent's, so the child is watched instead.
	for {
		select {
		case err := <-ended:
			c.t.require(err == nil, "%s %v: %v: %.500s", program, args, err, output.String())
			spent.wall, spent.cpu = time.Since(began), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
			return spent
		case <-time.After(10 * time.Millisecond):
			text, _ := procField(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid), "VmHWM") // It may just have ended.
			kibibytes, _ := strconv.ParseInt(strings.TrimSuffix(text, " kB"), 10, 64)
			spent.peak = max(spent.peak, kibibytes<<10)
		}
	}
}

func (c contest) restored(want map[string][sha256.Size]byte, restore func(to string) cost) cost {
	to := c.t.folder()
	c.prepareToWrite(c.t.worldOptions.mebibytes)
	spent := restore(to)
	got, _ := c.chunks(filepath.Join(to, "world", "region"))
	c.t.require(maps.Equal(got, want), "the restored chunks differ from the world's")
	c.t.check(os.RemoveAll(to))
	return spent
}

// chunks returns a hash of each region's header and chunks, and the bytes of all chunks.
func (c contest) chunks(dir string) (sums map[string][sha256.Size]byte, bytes int64) {
	sums = map[string][sha256.Size]byte{}
	var buffer []byte
	for _, pos := range c.world.Regions {
		file, err := region.Open(os.DirFS(dir), pos.Name())
		c.t.check(err)
		hash := sha256.New()
		hash.Write(file.Header.Append(nil))
		for index, entry := range file.Header {
			if entry.Exists() {
				chunk, err := file.Stored(index, &buffer)
				c.t.check(err)
				hash.Write(chunk.Data)
				bytes += int64(len(chunk.Data))
			}
		}
		sums[pos.Name()] = [sha256.Size]byte(hash.Sum(nil))
		c.t.check(file.Close())
	}
	return sums, bytes
}

func (c contest) sizeOf(dir string) (bytes int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error { // At first there is no store.
		if err == nil && info.Mode().IsRegular() {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}
