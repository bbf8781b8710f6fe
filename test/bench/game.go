package main

import (
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// terrain is a kind of generated land, or the absolute path of a real world, which the sandbox serves.
type terrain string

const (
	squid   terrain = "flying-squid"
	sandbox terrain = "sandbox"
	flat    terrain = "flat"
	// gameVersion is the last release on which flying-squid can serve several clients.
	gameVersion = "1.21.1"
	// usualView is the default view distance of servers, in chunks.
	usualView = 10
)

func (land terrain) isReal() bool { return filepath.IsAbs(string(land)) }

func (land terrain) name() string {
	if land.isReal() {
		return filepath.Base(string(land))
	}
	return string(land)
}

// game is a server that both contenders play on.
type game struct {
	console
	port, view int
}

func (t *trial) freePort() int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	t.check(err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func (t *trial) sandboxFolder(properties ...string) (dir string, port int) {
	dir, port = t.folder(), t.freePort()
	t.writeFile(filepath.Join(dir, "server.properties"), fmt.Sprintf(
		"server-ip=127.0.0.1\nserver-port=%d\nlevel-seed=%d\nmax-players=600\nspawn-protection=0\nspawn-monsters=false\n%s\n",
		port, t.seed, strings.Join(properties, "\n")))
	return dir, port
}

func (t *trial) sandboxCommand() []string {
	return []string{t.binary, "sandbox", "--version", gameVersion}
}

func (t *trial) peerScript(name string) string {
	return filepath.Join(t.root, "test", "peers", name)
}

// startSandbox serves the trial's terrain in a release of the game, with a view distance in chunks.
func (t *trial) startSandbox(version string, view int) game {
	properties, command := []string{fmt.Sprint("view-distance=", view)}, []string{"sandbox", "--version", version}
	if t.terrain == flat {
		properties = append(properties, flatWorld)
	} else if t.terrain.isReal() {
		_, err := os.Stat(string(t.terrain))
		t.require(err == nil, "%v; name real worlds with -worlds", err)
		command = append(command, "--terrain", string(t.terrain))
	}
	dir, port := t.sandboxFolder(properties...)
	g := game{t.start(dir, t.binary, command...).console(), port, view}
	g.await("Done (")
	return g
}

// startGame starts the trial's terrain, with a view distance in chunks.
func (t *trial) startGame(view int) game {
	if t.terrain != squid {
		return t.startSandbox(gameVersion, view)
	}
	port := t.freePort()
	cmd := exec.Command("node", t.peerScript("flying-squid.js"), gameVersion, fmt.Sprint(port), fmt.Sprint(t.seed))
	cmd.Dir, cmd.Env = t.folder(), append(os.Environ(), fmt.Sprint("VIEW_DISTANCE=", view))
	g := game{t.startCommand(cmd).console(), port, view}
	g.await("flying-squid is ready")
	return g
}

// side is one of the programs that are compared.
type side string

const (
	us         side = "mcsteward"
	mineflayer side = "mineflayer"
	azalea     side = "azalea"
)

// contender is a side's MCP server on stdio, with its bots on a game.
type contender struct {
	*client
	process *process
	side    side
	game    game
}

// join starts a side with one bot, and with more variables in its environment. It does not wait for the bot.
func (g game) join(s side, name string, environment ...string) contender {
	t, port, view := g.t, fmt.Sprint(g.port), fmt.Sprint(g.view)
	var cmd *exec.Cmd
	switch s {
	case us:
		cmd = exec.Command(t.binary, "bot", "--host", "127.0.0.1", "--port", port, "--username", name, "--view-distance", view, "--max-bots", "25")
		cmd.Dir = t.scratch
	case mineflayer:
		cmd = exec.Command("node", t.peerScript("mineflayer-mcp.js"), gameVersion, port, name, view)
		cmd.Stderr = os.Stderr
	case azalea:
		cmd = exec.Command(t.azalea, port, name, view)
		cmd.Stderr = os.Stderr
	}
	cmd.Env = append(os.Environ(), environment...)
	p := t.startCommand(cmd)
	return contender{p.overStdio(), p, s, g}
}

// joinLoaded is join, and then waits until the bot has all its land.
func (g game) joinLoaded(s side, name string, environment ...string) contender {
	c := g.join(s, name, environment...)
	c.awaitLand(name, g.view)
	c.process.settle()
	return c
}

// joinBoth brings a bot of ours and one of a peer's to the same place, each named after its side.
func (g game) joinBoth(peer side) (ours, theirs contender, origin cube.Pos) {
	ours, theirs = g.joinLoaded(us, string(us)), g.joinLoaded(peer, string(peer))
	origin = ours.position(string(us))
	g.t.require(origin == theirs.position(string(peer)), "the bots stand apart")
	return ours, theirs, origin
}

// onLand leaves out the places beyond the edge of a real world, where the sandbox has barriers up to the sky.
func (c *client) onLand(places []cube.Pos) []cube.Pos {
	return slices.DeleteFunc(places, func(pos cube.Pos) bool {
		pos.Y = 250
		text, _ := c.try("get_block_info", xyz(pos, args{}))
		return strings.HasPrefix(text, "barrier")
	})
}

// awaitLand waits until the bot knows the blocks near the rim of its view, which come last.
func (c *client) awaitLand(bot string, view int) {
	centre := c.position(bot)
	for _, pos := range ring(centre, float64(view-1)*16-4, 8, 0) {
		c.t.until(fmt.Sprintf("%s to load %v", bot, pos), func() bool {
			_, loaded := c.try("get_block_info", xyz(pos, args{"bot": bot}))
			return loaded
		})
	}
}

func (c *client) position(bot string) cube.Pos {
	return c.t.firstPosition(c.call("get_position", args{"bot": bot}, ""))
}

// ring returns count places at a distance around centre, the first at an angle in radians.
func ring(centre cube.Pos, distance float64, count int, angle float64) (places []cube.Pos) {
	for i := range count {
		sin, cos := math.Sincos(angle + 2*math.Pi*float64(i)/float64(count))
		places = append(places, centre.Offset(int(math.Round(distance*cos)), 0, int(math.Round(distance*sin))))
	}
	return places
}

// xyz adds a position to arguments.
func xyz(pos cube.Pos, more args) args {
	more["x"], more["y"], more["z"] = pos.X, pos.Y, pos.Z
	return more
}

// coordinates writes a position as commands take it.
func coordinates(pos cube.Pos) string { return fmt.Sprint(pos.X, pos.Y, pos.Z) }

var positionPattern = regexp.MustCompile(`\(-?\d+, -?\d+, -?\d+\)`)

// positions returns every (x, y, z) of whole numbers in a result.
func (t *trial) positions(text string) (all []cube.Pos) {
	for _, match := range positionPattern.FindAllString(text, -1) {
		var pos cube.Pos
		_, err := fmt.Sscanf(match, "(%d, %d, %d)", &pos.X, &pos.Y, &pos.Z)
		t.check(err)
		all = append(all, pos)
	}
	return all
}

func (t *trial) firstPosition(text string) cube.Pos {
	all := t.positions(text)
	t.require(len(all) > 0, "no position in %q", text)
	return all[0]
}

func distance(a, b cube.Pos) float64 { return a.Floor().Distance(b.Floor()) }

func levelDistance(a, b cube.Pos) float64 { return math.Hypot(float64(a.X-b.X), float64(a.Z-b.Z)) }
