package logline

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

const noon = 12*time.Hour + 34*time.Minute + 56*time.Second

// headers are each flavour's header, and the record that it makes.
var headers = map[string]Record{
	"[12:34:56] [Server thread/INFO]: ":                             {Clock: noon, Thread: "Server thread"},
	"[12:34:56 INFO]: ":                                             {Clock: noon},
	"[12:34:56 INFO] [Server thread]: [MinecraftServer] ":           {Clock: noon, Thread: "Server thread", Logger: "MinecraftServer"},
	"[12:34:56 INFO] [luckperms]: ":                                 {Clock: noon, Logger: "luckperms"},
	"[12:34:56] [Server thread] [INFO]: ":                           {Clock: noon, Thread: "Server thread"},
	"[12:34:56] [INFO] [Worker-Main-3] [Main]: ":                    {Clock: noon, Thread: "Worker-Main-3", Logger: "Main"},
	"[INFO] [12:34:56]: ":                                           {Clock: noon},
	"[12:34:56][INFO/main]: ":                                       {Clock: noon, Thread: "main"},
	"[12:34:56 PM info ]: ":                                         {Clock: noon},
	"12:34:56 [INFO] ":                                              {Clock: noon},
	"12:34:56 | INFO  | ":                                           {Clock: noon},
	"12:34:56 Server thread INFO: ":                                 {Clock: noon, Thread: "Server thread"},
	"[main] (12:34:56) - INFO - ":                                   {Clock: noon, Thread: "main"},
	"2026-01-02 12:34:56,789 INFO  [main]: [Main] ":                 {Clock: noon + 789*time.Millisecond, Date: "2026-01-02", Thread: "main", Logger: "Main"},
	"2026-01-02T12:34:56.5Z [main] INFO  n.m.Main - ":               {Clock: noon + 500*time.Millisecond, Date: "2026-01-02", Thread: "main", Logger: "n.m.Main"},
	"[12:34:56] [INFO] ":                                            {Clock: noon},
	"[12:34:56] [main/INFO] (FabricLoader/Mixin) ":                  {Clock: noon, Thread: "main", Logger: "FabricLoader/Mixin"},
	"[12:34:56] [Server thread/INFO] [minecraft/DedicatedServer]: ": {Clock: noon, Thread: "Server thread", Logger: "minecraft/DedicatedServer"},
	"[12:34:56] [Chunk I/O Executor [2]/INFO] [FML]: ":              {Clock: noon, Thread: "Chunk I/O Executor [2]", Logger: "FML"},
	"[29Oct2024 12:34:56.789] [main/INFO] [net.minecraft.Main/]: ":  {Clock: noon + 789*time.Millisecond, Date: "29Oct2024", Thread: "main", Logger: "net.minecraft.Main"},
	"[29окт.2024 12:34:56.000] [main/INFO] [mixin/]: ":              {Clock: noon, Date: "29окт.2024", Thread: "main", Logger: "mixin"},
}

var events = map[string]Event{
	"Starting minecraft server version 26.1 Snapshot 1":                                {Kind: Version, Text: "26.1 Snapshot 1"},
	"This server is running Paper version 1.21.1-115-master@ba3c29b (2024) (API 1.21)": {Kind: Flavour, Name: "Paper", Text: "1.21.1-115-master@ba3c29b"},
	"This server is running CraftBukkit version 3016-Spigot-73fb609 (MC: 1.16.5)":      {Kind: Flavour, Name: "Spigot", Text: "3016-Spigot-73fb609"},
	"Loading Minecraft 1.21.4 with Fabric Loader 0.16.10":                              {Kind: Flavour, Name: "Fabric", Text: "0.16.10"},
	"NeoForge mod loading, version 21.3.5-beta, for MC 1.21.3":                         {Kind: Flavour, Name: "NeoForge", Text: "21.3.5-beta"},
	"Starting Minecraft server on *:25565":                                             {Kind: Listening, Text: "*:25565"},
	`Done (5,792s)! For help, type "help"`:                                             {Kind: Done, Text: "5,792s"},
	`Done preparing level "world" (3.1s)`:                                              {},
	"UUID of player Ann is 069a79f4-44e9-4726-a5be-fca90e38aaf5":                       {Kind: PlayerUUID, Name: "Ann", Text: "069a79f4-44e9-4726-a5be-fca90e38aaf5"},
	"Ann[/192.0.2.1:5000] logged in with entity id 7 at ([world]1.5, 64.0, 2.5)":       {Kind: Login, Name: "Ann", Text: "192.0.2.1:5000"},
	".Ann_[/[2001:db8::1]:5000] logged in with entity id 7 at (1, 2, 3)":               {Kind: Login, Name: ".Ann_", Text: "[2001:db8::1]:5000"},
	"Ann[IP hidden] logged in with entity id 7 at (1, 2, 3)":                           {Kind: Login, Name: "Ann", Text: "IP hidden"},
	"*Ann lost connection: Timed out":                                                  {Kind: LostConnection, Name: "*Ann", Text: "Timed out"},
	"Ann (/192.0.2.1:5000) lost connection: You are not white-listed":                  {},
	"Ann (/192.0.2.1:5000) lost connection: You are not white-listed on this server!":  {Kind: NotWhitelisted, Name: "Ann"},
	"Booting up Velocity 3.4.0-SNAPSHOT (git-1-b2)...":                                 {Kind: Proxy, Name: "Velocity", Text: "3.4.0-SNAPSHOT"},
	"Enabled Waterfall version git:Waterfall-Bootstrap:1.21":                           {Kind: Proxy, Name: "Waterfall", Text: "git:Waterfall-Bootstrap:1.21"},
	"Listening on /[0:0:0:0:0:0:0:0%0]:25577":                                          {Kind: ProxyListening, Text: "[0:0:0:0:0:0:0:0%0]:25577"},
	"[connected player] Ann (/192.0.2.1:5000) has connected":                           {Kind: Login, Name: "Ann", Text: "192.0.2.1:5000"},
	"[connected player] Ann (/192.0.2.1:5000) has disconnected: Bye":                   {Kind: LostConnection, Name: "Ann", Text: "Bye"},
	"Ann joined the game":                                                         {},
	"Stopping the server":                                                         {Kind: StopRequested},
	"[Ann: Stopping the server]":                                                  {Kind: StopRequested, Name: "Ann"},
	"Stopping server":                                                             {Kind: Stopping},
	"[STDOUT]: Attempting to restart with ./start.sh":                             {Kind: Restarting},
	"Encountered an unexpected exception":                                         {Kind: Crash},
	"Failed to start the minecraft server":                                        {Kind: Crash},
	"This crash report has been saved to: /srv/crash-reports/c.txt":               {Kind: CrashReport, Text: "/srv/crash-reports/c.txt"},
	"You need to agree to the EULA in order to run the server. Go to eula.txt":    {Kind: EULA},
	"**** FAILED TO BIND TO PORT!":                                                {Kind: PortInUse},
	"A single server tick took 60.00 seconds (should be max 0.05)":                {Kind: Watchdog},
	"The server has stopped responding! This is (probably) not a Paper bug.":      {Kind: Watchdog},
	"The server has not responded for 10 seconds! Creating thread dump":           {Kind: Stalled, Number: 10},
	"Can't keep up! Is the server overloaded? Running 5025ms or 100 ticks behind": {Kind: Lag, Number: 5025},
	"Server empty for 60 seconds, pausing":                                        {Kind: Paused},
}

func TestEveryEventInEveryForm(t *testing.T) {
	for header, want := range headers {
		for message, event := range events {
			want.HasHeader, want.Level, want.Message = true, Info, message
			if strings.HasSuffix(header, " [INFO] ") && strings.HasPrefix(message, "[STDOUT]") {
				continue // In this form the same text is a logger's name.
			}
			got := Parse(header + message)
			if got != want || got.Event() != event {
				t.Errorf("%s%s\n got %+v\n and %+v", header, message, got, got.Event())
			}
		}
	}
}

func TestSystemChatIsStrippedOnceAndIsNoServerEvent(t *testing.T) {
	const header = "[12:34:56] [Server thread/INFO]: System chat: "
	if r := Parse(header + "System chat: x"); !r.System || r.Message != "System chat: x" {
		t.Errorf("got %+v", r)
	}
	for message, event := range events {
		if got := Parse(header + message).Event(); got.Kind != None && got.Kind != Chat && (got != event || got.Kind != StopRequested) {
			t.Errorf("%q is %+v", message, got)
		}
	}
	if Parse(header+"Stopping the server").Event().Kind != StopRequested {
		t.Error("the reply to stop was missed")
	}
}

func TestWhatTheJVMPrints(t *testing.T) {
	const tooNew = " has been compiled by a more recent version of the Java Runtime (class file version 69.0), this version"
	for line, want := range map[string]Event{
		"\tjava.lang.UnsupportedClassVersionError: app/Main" + tooNew:                                                     {Kind: WrongJava, Number: 25},
		`Exception in thread "ServerMain" java.lang.UnsupportedClassVersionError: net/minecraft/Main` + tooNew:            {Kind: WrongJava, Number: 25},
		"Caused by: java.lang.UnsupportedClassVersionError: com/example/Plugin" + tooNew:                                  {},
		"Minecraft 26.1 and newer requires running the server with Java 25 or above.":                                     {Kind: WrongJava, Number: 25},
		`Exception in thread "Worker-1" java.lang.OutOfMemoryError: Java heap space`:                                      {Kind: OutOfMemory, Text: "Java heap space"},
		"[12:00:00 WARN]: java.lang.OutOfMemoryError: Metaspace":                                                          {Kind: OutOfMemory, Text: "Metaspace"},
		"net.minecraft.util.Lock$Exception: w/session.lock: already locked (possibly by other Minecraft instance?)":       {Kind: WorldLocked},
		"azv$a: /srv/w/session.lock: already locked (possibly by other Minecraft instance?)":                              {Kind: WorldLocked},
		"Failed to download mojang_26.1.jar":                                                                              {Kind: DownloadFailed},
		`java.io.IOException: Unable to tunnel through proxy. Proxy returns "HTTP/1.1 407 Proxy Authentication Required"`: {Kind: DownloadFailed, Number: 407},
		"Caused by: java.io.IOException: Request to https://meta.example/v2 using DIRECT failed: timed out":               {Kind: DownloadFailed},
		"Stopping server": {},
		"":                {},
	} {
		if got := Parse(line).Event(); got != want {
			t.Errorf("%q is %+v, want %+v", line, got, want)
		}
	}
}

// spoken are the ways in which a player's words reach the log.
var spoken = []string{"<%s> %s", "[Not Secure] <%s> %s", "[%s] %s", "* %s %s", "%s issued server command: /%s", "%s: %s", "[Admin] %s » %s"}

func TestChatImitatesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var pieces []string
	for header := range headers {
		for message := range events {
			pieces = append(pieces, message, header+message)
		}
	}
	pieces = append(pieces, "java.lang.OutOfMemoryError", "]: ", "System chat: ", ": Stopping the server]", "lost connection: x")
	names := []string{"Ann", "lost", "Done", "Stopping", "UUID", "STDOUT", "bootstrap"}
	for header := range headers {
		for range 3000 {
			words := pieces[random.IntN(len(pieces))] + []string{"", pieces[random.IntN(len(pieces))]}[random.IntN(2)]
			line := header + fmt.Sprintf(spoken[random.IntN(len(spoken))], names[random.IntN(len(names))], words)
			if kind := Parse(line).Event().Kind; kind != None && kind != Chat {
				t.Fatalf("%q is taken for event %d", line, kind)
			}
		}
	}
}

func TestTextThatIsNoHeader(t *testing.T) {
	for _, line := range []string{
		"Time: 2026-01-02 12:00:00", "WARNING: A restricted method has been called", "  [12:00:00 INFO]: indented", "[Ann] 12:00:00 INFO hi",
		"[12:00:00] no level here, though INFO comes later", "25:00:00 [INFO] x", "Error at 12:00:00", "[INFO] no time", "<Ann> [12:00:00 INFO]: x",
	} {
		if record := Parse(line); record != (Record{Message: line}) {
			t.Errorf("%q is %+v", line, record)
		}
	}
}

func TestSpeech(t *testing.T) {
	for message, want := range map[string]string{
		"<Ann> a > b": "a > b", "[Not Secure] <Ann> hi": "hi", "* Ann waves": "waves", "Ann issued server command: /x y": "/x y",
		"[Server] hi": "", "[Essentials] Enabled": "", "Ann joined the game": "",
	} {
		if got := Parse("[12:00:00 INFO]: " + message).Speech(); got != want {
			t.Errorf("%q: got %q", message, got)
		}
	}
}

func TestDay(t *testing.T) {
	for date, want := range map[string]string{"29Oct2024": "2024-10-29 true", "2024-10-29": "2024-10-29 true", "29Okt2024": "false"} {
		year, month, day, ok := Parse("[" + date + " 12:00:00] [main/INFO]: x").Day()
		testkit.Contains(t, fmt.Sprintf("%d-%d-%d %t", year, month, day, ok), want)
	}
}

func TestRealLogs(t *testing.T) {
	starts := map[string]string{
		"fabric-1181": "Fabric 1.18.1", "fabric-loom-server": "Fabric 1.16.5", "folia-start-1-20-6": "Folia 1.20.6",
		"forge-1-21-3-server": "Forge 1.21.3", "neoforge-1-21-3-server": "NeoForge 1.21.3", "purpur-1-20-6": "Purpur 1.20.6",
		"paper-plugin-dependency-1-21-1": "Paper 1.21.1", "spigot-start-26-1": "Spigot 26.1", "vanilla-snapshot-26-1-snapshot-1": " 26.1 Snapshot 1",
	}
	files, err := filepath.Glob(testkit.RealData(t, "logs", "*.log"))
	testkit.Check(t, err)
	for _, file := range files {
		seen := map[Kind]Event{}
		for line := range strings.Lines(testkit.ReadFile(t, file)) {
			record := Parse(strings.TrimRight(line, "\r\n"))
			if line[0] == '[' && isDigit(line[1]) && !record.HasHeader {
				t.Errorf("%s: no header in %q", file, line)
			}
			seen[record.Event().Kind] = record.Event()
		}
		if _, wrong := seen[WrongJava]; wrong {
			t.Errorf("%s: a plugin's Java was taken for the server's", file)
		}
		if want, ok := starts[strings.TrimSuffix(filepath.Base(file), ".log")]; ok {
			if got := seen[Flavour].Name + " " + seen[Version].Text; got != want || seen[Done].Kind != Done {
				t.Errorf("%s: got %q, and %+v", file, got, seen[Done])
			}
		}
	}
}

func TestNothingIsAllocated(t *testing.T) {
	for message := range events {
		line := "[29Oct2024 12:34:56.789] [main/WARN] [a.b/]: " + message
		if count := testing.AllocsPerRun(3, func() { Parse(line).Event() }); count > 0 {
			t.Errorf("%q takes %v allocations", message, count)
		}
	}
}

func FuzzParse(f *testing.F) {
	for header := range headers {
		f.Add(header + "Ann lost connection: x")
	}
	f.Fuzz(func(t *testing.T, line string) {
		record := Parse(line)
		event := record.Event()
		if _, _, _, dated := record.Day(); dated && record.Date == "" {
			t.Fatal("a day without a date")
		}
		if !strings.HasSuffix(line, record.Message) || !strings.HasSuffix(line, record.Speech()) || !strings.Contains(line, event.Text) {
			t.Fatalf("%+v and %+v are not parts of the line", record, event)
		}
		if record.HasHeader != (record.Level != NoLevel) || record.Clock > 24*time.Hour+time.Second {
			t.Fatalf("%+v", record)
		}
		if kind := Parse("[12:00:00 INFO]: <Ann> " + line).Event().Kind; kind != Chat {
			t.Fatalf("as chat it is event %d", kind)
		}
	})
}

func BenchmarkParseAndClassify(b *testing.B) {
	line := "[12:34:56] [Server thread/INFO]: Villager axw['Villager'/412, x=12.5, y=64.0, z=-3.2] died, message: 'slain'"
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		Parse(line).Event()
	}
}
