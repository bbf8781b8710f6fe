package console

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

const (
	// echoWindow is how long after a line was sent a copy of it counts as its echo.
	echoWindow = 10 * time.Second
	maxEchoes  = 1024
	// optionsNote starts the line in which the JVM repeats the properties that we pass it.
	optionsNote = "NOTE: Picked up JDK_JAVA_OPTIONS: "
)

// Output takes the bytes that one run of a server prints. It publishes them as
// clean lines, less prompts, echo and markers, and hands commands their replies.
// One goroutine writes to it and closes it, and is never made to wait.
type Output struct {
	feed    *Feed
	observe func(logline.Event)
	closed  chan struct{}

	// Only the writing goroutine uses these.
	cleaner cleaner
	clean   []byte
	shown   []byte
	events  []logline.Event

	mu      sync.Mutex
	traits  Traits
	lines   int // published so far
	players players
	sent    map[string]time.Time // lines whose echo may yet come
	answers []*Answer
	open    *Answer // the command whose opening marker came last
	thread  string  // the thread that runs it
	last    origin  // of the latest line with a header
	held    string  // a line that is ours if a marker follows it
}

// Traits is what a server's output has shown about it so far.
type Traits struct {
	// Headers is set by the first line in one of Minecraft's log formats.
	Headers bool
	// Minecraft is set by the line that names the game's release.
	Minecraft bool
	// Bukkit is set if plugins can replace vanilla commands.
	Bukkit bool
	// Markers is set once a marker was answered, and ExactMarkers if in the game's own words.
	Markers, ExactMarkers bool
}

// origin says what made the server print a line.
type origin uint8

const (
	fromUnknown origin = iota
	fromCommand        // the open command
	fromRoutine        // joins, leaves, lag
	fromPlayer
)

// NewOutput returns an Output that publishes to feed. It calls observe, which
// must not block, with every event but chat.
func NewOutput(feed *Feed, observe func(logline.Event)) *Output {
	return &Output{
		feed: feed, observe: observe, closed: make(chan struct{}),
		cleaner: cleaner{dropPrompts: true}, players: players{}, sent: map[string]time.Time{},
	}
}

// Write never fails.
func (o *Output) Write(raw []byte) (int, error) {
	// A fault costs these lines only: were the drain to end, the server would block.
	_ = safe.Call("the console", func() error {
		o.clean = o.cleaner.write(o.clean[:0], raw)
		o.dispatch(string(o.clean))
		return nil
	})
	return len(raw), nil
}

// Close publishes the unfinished line and ends the commands that are waiting.
func (o *Output) Close() {
	defer close(o.closed)
	o.dispatch(string(o.cleaner.flush(nil)))
	if o.held != "" {
		o.feed.Publish(o.held + "\n")
	}
}

// Traits returns what is known by now.
func (o *Output) Traits() Traits {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.traits
}

// Recent returns up to limit of the latest lines, none of them from an earlier run.
func (o *Output) Recent(limit int) []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.feed.Recent(min(limit, o.lines))
}

// Expect starts collecting the reply to a command that is about to be sent.
// The caller must end with the answer's Wait or Abandon.
func (o *Output) Expect(command string, options Options) *Answer {
	return o.expect(command, options, "", "")
}

func (o *Output) expect(command string, options Options, opener, closer string) *Answer {
	a := &Answer{
		output: o, options: options, silent: options.Background || isSilent(command),
		printsData: printsData(command),
		opener:     opener, closer: closer, changed: make(chan struct{}, 1),
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.answers = append(o.answers, a)
	return a
}

func (o *Output) forget(a *Answer) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.answers = slices.DeleteFunc(o.answers, func(other *Answer) bool { return other == a })
	if o.open == a {
		o.open, o.last = nil, fromUnknown
	}
}

func (o *Output) expectEcho(line string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.sent) >= maxEchoes {
		clear(o.sent)
	}
	o.sent[line] = time.Now()
}

func (o *Output) dispatch(lines string) {
	if lines == "" {
		return
	}
	o.events = o.events[:0]
	o.sortLines(lines)
	for _, event := range o.events {
		o.observe(event)
	}
}

func (o *Output) sortLines(lines string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.shown = o.shown[:0]
	mayHoldMarkers := strings.Contains(lines, nonceTag)
	for line := range splitLines(lines) {
		record := logline.Parse(line)
		if !record.HasHeader && o.isEcho(line) || mayHoldMarkers && o.takeMarker(record) {
			continue
		}
		if o.held != "" {
			o.route(o.held, logline.Parse(o.held))
			o.held = ""
		}
		if len(o.answers) > 0 && IsMarkerPreamble(record.Message) && o.awaitsMarker() {
			o.held = line
			continue
		}
		o.route(line, record)
	}
	if string(o.shown) != lines {
		lines = string(o.shown)
	}
	o.feed.Publish(lines)
}

func (o *Output) isEcho(line string) bool {
	line = strings.TrimPrefix(line, ">") // Spigot's prompt has no space to know it by.
	if sentAt, ok := o.sent[line]; ok && time.Since(sentAt) < echoWindow {
		return true
	}
	command, ok := strings.CutPrefix(strings.TrimPrefix(line, bukkitNamespace), markerCommand)
	return ok && command == findNonce(command) || strings.HasPrefix(line, optionsNote)
}

func (o *Output) awaitsMarker() bool {
	return slices.ContainsFunc(o.answers, func(a *Answer) bool { return a.closer != "" })
}

// takeMarker acts on the answer to a marker, and reports whether record is one.
// Nobody can imitate it, since a nonce is secret until it has been used.
func (o *Output) takeMarker(record logline.Record) bool {
	nonce, exact := findNonce(record.Message), IsMarker(record.Message)
	index := slices.IndexFunc(o.answers, func(a *Answer) bool { return nonce != "" && (a.opener == nonce || a.closer == nonce) })
	if !exact && index < 0 {
		return false
	}
	if !exact && o.traits.ExactMarkers {
		return true // A broken echo, or a plugin that logs commands; the answer is still to come.
	}
	if strings.HasSuffix(record.Message, SyntaxMark) {
		o.held = ""
	}
	o.traits.Markers, o.traits.ExactMarkers = true, exact
	if index < 0 {
		return true
	}
	if a := o.answers[index]; a.opener == nonce {
		a.opener = ""
		o.open, o.thread, o.last = a, record.Thread, fromCommand
	} else {
		a.opener, a.closer, a.returned = "", "", true
		a.signal()
		o.open, o.last = nil, fromUnknown
	}
	return true
}

// route gives a line to the feed, the observer and the commands that wait.
func (o *Output) route(line string, record logline.Record) {
	event := record.Event()
	if o.open != nil && o.open.printsData && event.Kind != logline.Chat && (event.Kind != logline.None || isRoutine(record, event)) {
		// Indented, it is no event to us or to whoever reads the feed.
		line = "  " + line
		record, event = logline.Record{Message: line}, logline.Event{}
	}
	o.traits.Headers = o.traits.Headers || record.HasHeader
	if event.Kind != logline.None && event.Kind != logline.Chat {
		o.note(event)
	}
	if len(o.answers) == 0 {
		o.last = fromUnknown
	} else if o.collect(record, event) {
		return
	}
	o.shown = append(append(o.shown, line...), '\n')
	o.lines++
}

func (o *Output) note(event logline.Event) {
	o.events = append(o.events, event)
	o.players.note(event)
	switch event.Kind {
	case logline.Version:
		o.traits.Minecraft = true
	case logline.Flavour:
		o.traits.Bukkit = o.traits.Bukkit || !slices.Contains([]string{"Fabric", "Quilt", "Forge", "NeoForge"}, event.Name)
	}
}

// collect offers a line to the waiting commands, and reports whether it is the
// reply to a background one, which nobody else should see.
func (o *Output) collect(record logline.Record, event logline.Event) (private bool) {
	if record.HasHeader { // Any other line continues the one before it.
		o.last = o.originOf(record, event)
	}
	if o.last == fromPlayer {
		return false
	}
	for _, a := range o.answers {
		if a == o.open && o.last == fromCommand {
			a.keep(&a.own, record.Message)
			private = a.options.Background && event.Kind == logline.None && record.Level < logline.Warn
		} else {
			a.overhear(record.Message, o.last != fromUnknown)
		}
	}
	return private
}

func (o *Output) originOf(record logline.Record, event logline.Event) origin {
	switch {
	case o.players.wrote(record, event):
		return fromPlayer
	case isRoutine(record, event):
		return fromRoutine
	case o.open != nil && (record.Thread == o.thread || o.thread == ""):
		return fromCommand
	case o.players.seemToSay(record.Message):
		return fromPlayer
	}
	return fromUnknown
}
