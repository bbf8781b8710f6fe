package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// threadDump is the main thread's stack, as Bukkit's watchdog logs it: an entry for each line.
type threadDump struct {
	// event began it; its Kind is None outside a dump.
	event logline.Event
	// line and time are the event's.
	line string
	time time.Time
	// inMain holds from the main thread's heading to the next thread's.
	inMain bool
	frames []string
}

// readDump reports whether the entry belongs to a watchdog's dump.
func (s *scanner) readDump(record logline.Record, event logline.Event, entry string) bool {
	d := &s.dump
	if event.Kind == logline.None && d.event.Kind == logline.None && strings.HasPrefix(record.Message, "Server thread dump (Look for plugins here") {
		event.Kind = logline.Stalled // The log begins after the dump's first line.
	}
	if event.Kind == logline.Watchdog || event.Kind == logline.Stalled {
		s.endDump()
		s.dump = threadDump{event: logline.Event{Kind: event.Kind, Number: event.Number}, line: clip(record.Message, maxEvidenceBytes), time: s.now}
		return true
	}
	if d.event.Kind == logline.None || record.Level < logline.Error || event.Kind != logline.None ||
		record.Thread != "" && !strings.Contains(record.Thread, "Watchdog") {
		return false
	}
	const mostFrames = 200
	for raw := range strings.Lines(entry) {
		line := strings.TrimSpace(logs.ParseRaw(raw).Message)
		if thread, ok := strings.CutPrefix(line, "Current Thread: "); ok {
			d.inMain = len(d.frames) == 0 && (thread == "Server thread" || strings.HasPrefix(thread, "Region Scheduler") || strings.HasPrefix(thread, "Folia Region"))
		} else if d.inMain && strings.HasSuffix(line, ")") && len(d.frames) < mostFrames {
			d.frames = append(d.frames, clip(line, maxLineBytes))
		}
	}
	// An entry with a trace of its own is another error, or the crash report that some watchdogs log.
	return !strings.Contains(entry, "\n\tat ")
}

func (s *scanner) endDump() {
	d := s.dump
	if s.dump = (threadDump{}); d.event.Kind == logline.None {
		return
	}
	f := Finding{Kind: Watchdog, Severity: Fatal, Evidence: d.line, First: d.time, Last: d.time, vague: len(d.frames) == 0}
	f.Culprit, f.Jar = identify(suspect(d.frames, s.installed), s.installed)
	f.Suspected = f.Culprit != ""
	m := match{values: map[string]string{}}
	if len(d.frames) > 0 {
		m.setCulprit(f.Culprit, frameInTrace)
	}
	f.Next = m.setStall(d.frames, d.event.Kind == logline.Watchdog)
	f.Cause = m.fill(watchdogCause)
	if d.event.Kind == logline.Stalled {
		f.Kind, f.Severity, f.vague = Lag, Warning, false
		f.subject = "stall in " + f.Culprit
		if d.event.Number > 0 {
			m.values["length"] = fmt.Sprintf("%d s", d.event.Number)
		}
		f.Cause = m.fill("The server did not respond for {length|a while}, says the watchdog{activity}{blame}.")
	}
	s.add(f)
}

// setStall fills in what a stalled thread was doing, and returns what helps.
func (m match) setStall(frames []string, wasEnded bool) (next []Step) {
	if who := m.values["who"]; who != "" {
		next = steps{update(who, ""), or(disable(who))}
	}
	if doing, whatHelps := activity(frames); doing != "" {
		if m.values["activity"] = ". It was " + doing; whatHelps != "" {
			next = append(next, byHand(whatHelps))
		}
	}
	switch {
	case !wasEnded && next == nil:
		return lagSteps
	case !wasEnded:
		return next
	case next == nil:
		next = steps{when("when it next lags", Step{Action: TakeProfile})}
	}
	return append(next, byHand("raising max-tick-time only hides the stall"))
}

// activities tell from a stalled thread's frames what it was doing, and what helps.
var activities = []struct {
	marks            []string
	doing, whatHelps string
	// outer marks work that is done through another kind, as a database is reached through the network.
	outer bool
}{
	{[]string{"java.sql.", "com.mysql.", "org.mariadb.", "org.sqlite.", "org.postgresql.", "com.zaxxer.", "org.h2.", "redis.clients.", "com.mongodb."}, "waiting for a database",
		"check that the database is up and quick", true},
	{[]string{"java.net.Socket", "java.net.Inet", "java.net.http.", "sun.net.www.http", "sun.net.www.protocol.http", "sun.security.ssl.", "NioSocketImpl"}, "waiting for the network",
		"check the machine's network and DNS", false},
	{[]string{"saveAllChunks", "saveEverything", "RegionFile", "FileDispatcher", "java.io.RandomAccessFile", "java.io.FileOutputStream"}, "reading or writing the disk", "check the disk's speed and free space", false},
	{[]string{"findNearestMapStructure", "findNearestMapFeature", "findClosestBiome", "LocateCommand", "ExplorationMap", "TreasureMap"}, "searching for a structure or biome",
		"pre-generate the world; treasure maps, cartographers, dolphins and /locate all start such searches", true},
	// Fabric names the chunk cache class_3215 up to 1.21.11.
	{[]string{"getChunk", "syncLoad", "levelgen", "ChunkGenerator", "ServerChunkCache", "ServerChunkProvider", "ChunkProviderServer", "class_3215."}, "loading or generating chunks",
		"pre-generate the world, lower view-distance, and look for teleports or map searches into new terrain", false},
	{[]string{"HopperBlockEntity", "TileEntityHopper"}, "running hoppers", "shorten long lines of hoppers, and cover them with containers", false},
	{[]string{"RedStoneWire", "Redstone", "NeighborUpdater", "Piston"}, "running redstone", "find and slow down the large machine or clock", false},
	{[]string{"ServerFunctionManager", "FillCommand", "CommandBlock", "commands.Commands"}, "running a command or function", "find the command block, data pack or command that does so much at once", false},
	{[]string{"pathfinder", "pushEntities", "tickNonPassenger", "EntityTickList"}, "ticking entities", "thin out crowded farms and dropped items, and lower simulation-distance", false},
	{[]string{"tickBlockEntities"}, "ticking block entities", "find the large group of machines, furnaces or spawners", false},
	{[]string{"NaturalSpawner"}, "spawning mobs", "lower simulation-distance or the mob limits", false},
	{[]string{"ServerLevel.tickChunk(", "LevelTicks."}, "ticking blocks and fluids", "lower simulation-distance, and check the game rule for the random tick speed", false},
	{[]string{"CraftScheduler.mainThreadHeartbeat"}, "running plugins' tasks", "", false},
}

// activity goes by the outer kinds of work, and otherwise by the innermost frame that tells anything.
func activity(trace []string) (doing, whatHelps string) {
	for _, a := range activities {
		if a.outer && slices.ContainsFunc(trace, func(line string) bool { return containsAny(line, a.marks) }) {
			return a.doing, a.whatHelps
		}
	}
	for _, line := range trace {
		for _, a := range activities {
			if containsAny(line, a.marks) {
				return a.doing, a.whatHelps
			}
		}
	}
	return "", ""
}
