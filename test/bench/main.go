// Command bench measures mcsteward, through its built binary, beside mineflayer,
// azalea and the usual command-line tools. It prints Markdown for
// docs/performance.md, which gives the method and says what it needs.
//
//	go run ./test/bench [-rows search,path] [-seeds 7,8] [-terrain sandbox,forest-1.18.1]
//	go run ./test/bench -tools [-rows look,mine]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// group is the rows of the table that share one set-up.
type group struct {
	name string
	// terrains lists those that it runs on, once for each seed; nil if terrain plays no part.
	terrains []terrain
	measure  func(*trial)
}

func groups(realWorlds []terrain) []group {
	generated := []terrain{squid, sandbox}
	return []group{
		{"start", generated, measureStart},
		{"fleet", []terrain{sandbox}, measureFleet},
		{"search", slices.Concat(generated, realWorlds), measureSenses},
		{"path", slices.Concat(generated, realWorlds), measurePaths},
		{"sprint", []terrain{flat}, measureSprint},
		{"walk", realWorlds, measureWalks},
		{"azalea", realWorlds[:min(1, len(realWorlds))], measureMemoryBesideAzalea},
		{"azalea", realWorlds, measurePathsBesideAzalea},
		{"crowd", []terrain{sandbox}, measureCrowd},
		{"page", []terrain{sandbox}, measurePage},
		{"command", nil, measureCommand},
		{"flood", nil, measureFlood},
		{"logs", nil, measureLogs},
		{"backup", nil, measureBackup},
		{"world", nil, measureWorld},
		{"size", nil, measureSize},
	}
}

// namedOnly are the groups with a table of their own, which take minutes and gigabytes.
var namedOnly = []string{"backup", "world"}

// options are the flags.
type options struct {
	rows, seeds, terrain, realWorlds string
	binary, azalea                   string
	tools                            bool
	crowdSize                        int
	limit                            time.Duration
	world                            worldOptions
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

func main() {
	var names []string
	for _, g := range groups(nil) {
		names = append(names, g.name)
	}
	var o options
	worlds := filepath.Join("..", "shared", "data", "worlds")
	forest, snowy := filepath.Join(worlds, "forest-1.18.1"), filepath.Join(worlds, "snowy-1.21.11")
	flag.StringVar(&o.rows, "rows", "", "some of "+strings.Join(slices.Compact(names), ",")+" (default all but "+strings.Join(namedOnly, " and ")+"); with -tools, names of tools")
	flag.StringVar(&o.seeds, "seeds", fmt.Sprint(1+rand.IntN(999_999)), "positive world seeds, with commas; by default a random one")
	flag.StringVar(&o.terrain, "terrain", "", "only these, with commas: flying-squid, sandbox, flat, or a real world by its folder's name")
	flag.StringVar(&o.realWorlds, "worlds", forest+","+snowy, "the folders of real worlds of 1.18 or later, with commas")
	flag.StringVar(&o.azalea, "azalea", "", "the program built from test/peers/azalea; without it the azalea rows are left out")
	flag.StringVar(&o.binary, "binary", "", "the mcsteward to measure (default one built as releases are)")
	flag.BoolVar(&o.tools, "tools", false, "time every tool through HTTPS, stdio, scripts and the page instead")
	flag.DurationVar(&o.limit, "limit", 5*time.Minute, "when to give up on one group of rows on one terrain; raise it for a busy machine or a larger world")
	flag.IntVar(&o.crowdSize, "bots", 400, "how many bots walk in the crowd rows")
	flag.StringVar(&o.world.chunksFrom, "chunks-from", snowy, "a real world of 1.18 or later, from whose chunks the backup and world rows and -tools build theirs")
	flag.BoolVar(&o.world.memoryOnly, "memory-only", false, "of the backup rows, measure only peak memory, without restic")
	flag.IntVar(&o.world.mebibytes, "world-mib", 2048, "the size of that world; the backup rows need three times as much temporary space")
	flag.IntVar(&o.world.chunks, "world-chunks", 100_000, "the size of the world for the world rows")
	flag.Parse()
	if err := o.run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (o options) run() error {
	if runtime.GOOS != "linux" {
		return errors.New("memory and CPU are read from /proc, so this needs Linux")
	}
	if o.crowdSize < 1 || o.crowdSize > mostBots {
		return fmt.Errorf("-bots must be from 1 to %d, not %d", mostBots, o.crowdSize)
	}
	trials, err := o.plan()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	scratch, err := os.MkdirTemp("", "mcsteward-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	lab, err := openLab(ctx, scratch, o.binary)
	if err != nil {
		return err
	}
	lab.worldOptions, lab.crowdSize, lab.azalea, lab.limit = o.world, o.crowdSize, o.azalea, o.limit
	lab.manySeeds = strings.Contains(o.seeds, ",")
	fmt.Printf("Measured on %s; seed %s.\n\n", describeMachine(), o.seeds)
	var failures []error
	for _, planned := range trials {
		began := time.Now()
		if err := lab.run(ctx, planned); err != nil {
			failures = append(failures, fmt.Errorf("%v: %w", planned, err))
			if !o.tools { // That table marks each tool's row.
				lab.table.add(row{work: "The rows of `" + planned.group.name + "`", world: planned.terrain.name(), failed: true})
			}
		}
		fmt.Fprintf(os.Stderr, "%v took %.0f s\n", planned, time.Since(began).Seconds())
		if ctx.Err() != nil {
			break
		}
	}
	lab.table.print(os.Stdout)
	lab.tools.print(os.Stdout)
	return errors.Join(failures...)
}

// plan lists the trials that the flags ask for.
func (o options) plan() (trials []plannedTrial, err error) {
	var seeds []uint64
	for text := range strings.SplitSeq(o.seeds, ",") {
		seed, err := strconv.ParseUint(text, 10, 31)
		if err != nil || seed == 0 { // flying-squid takes 0 for random.
			return nil, fmt.Errorf("the seed %q is not a positive 31-bit number", text)
		}
		seeds = append(seeds, seed)
	}
	wanted := commaList(o.rows)
	if o.tools {
		return planTools(wanted, seeds[0])
	}
	realWorlds := []terrain{} // Not nil, which would mean that terrain plays no part.
	for _, dir := range commaList(o.realWorlds) {
		if dir, err = filepath.Abs(dir); err != nil {
			return nil, err
		}
		realWorlds = append(realWorlds, terrain(dir))
	}
	all, lands := groups(realWorlds), commaList(o.terrain)
	for _, name := range lands {
		if !slices.ContainsFunc(append(realWorlds, squid, sandbox, flat), func(land terrain) bool { return land.name() == name }) {
			return nil, fmt.Errorf("there is no terrain %q", name)
		}
	}
	for _, name := range wanted {
		if !slices.ContainsFunc(all, func(g group) bool { return g.name == name }) {
			return nil, fmt.Errorf("there are no rows called %q; see -help", name)
		}
	}
	if slices.Contains(wanted, "azalea") && o.azalea == "" {
		return nil, errors.New("the azalea rows need -azalea, the program built from test/peers/azalea")
	}
	for _, g := range all {
		byDefault := !slices.Contains(namedOnly, g.name) && (g.name != "azalea" || o.azalea != "")
		if !slices.Contains(wanted, g.name) && (len(wanted) > 0 || !byDefault) {
			continue
		}
		if g.terrains == nil {
			trials = append(trials, plannedTrial{group: g, seed: seeds[0]})
		}
		for _, land := range g.terrains {
			for _, seed := range seeds {
				if len(lands) == 0 || slices.Contains(lands, land.name()) {
					trials = append(trials, plannedTrial{g, land, seed})
				}
			}
		}
	}
	if len(trials) == 0 {
		return nil, errors.New("none of those rows runs on that terrain")
	}
	return trials, nil
}

// lab is what all trials share.
type lab struct {
	root, scratch, binary string
	azalea                string
	worldOptions          worldOptions
	crowdSize             int
	// limit ends a trial that hangs.
	limit time.Duration
	table table
	tools toolTable
	// manySeeds makes each row name its seed.
	manySeeds bool
}

func openLab(ctx context.Context, scratch, binary string) (*lab, error) {
	goMod, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return nil, err
	}
	l := &lab{root: filepath.Dir(string(goMod)), scratch: scratch, binary: filepath.Join(scratch, "mcsteward")}
	if binary != "" {
		l.binary, err = filepath.Abs(binary)
		return l, err
	}
	// These are the flags of .goreleaser.yaml.
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-ldflags=-s -w -funcalign=16", "-o", l.binary, "./cmd/mcsteward")
	build.Dir, build.Stderr, build.Env = l.root, os.Stderr, append(os.Environ(), "CGO_ENABLED=0")
	return l, build.Run()
}

func describeMachine() string {
	node, _ := exec.Command("node", "--version").Output() // The rows that need Node report its absence.
	load, _ := os.ReadFile("/proc/loadavg")
	model, _ := procField("/proc/cpuinfo", "model name") // Not every processor has one.
	return fmt.Sprintf("%d cores of %s, load average %.4s at the start; %s, Node %s",
		runtime.NumCPU(), model, load, runtime.Version(), strings.TrimSpace(string(node)))
}
