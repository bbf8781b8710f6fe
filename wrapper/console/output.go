package console

import (
	"cmp"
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

	// writing guards these, and is taken before mu.
	writing  sync.Mutex
	wroteAt  time.Time
	lastLine string
	cleaner  cleaner
	clean    []byte
	shown    []byte
	events   []logline.Event

	mu      sync.Mutex
	traits  Traits
	lines   int // published so far
	starts  int // how often the server has said that it is ready
	players players
	sent    map[string]time.Time // lines whose echo may yet come
	answers []*Answer
	open    *Answer // the command whose opening marker came last
	thread  string  // the thread that runs it
	last    origin  // of the latest line with a header
	held    string  // a line that is ours if a marker follows it
	// abandoned counts the commands that were given up before their closing marker came, and
	// settled those of them that a later marker has passed. A frozen server answers the rest when it wakes.
	abandoned, settled int
}

// Traits is what a server's output has shown about it so far.
type Traits struct {
	// Java is set once a JVM has started, by its note about our options.
	Java bool
	// Headers is set by the first line that has a log header.
	Headers bool
	// Minecraft is set by the line that names the game's release.
	Minecraft bool
	// Bukkit is set if plugins can replace vanilla commands.
	Bukkit bool
	// Proxy is the name of the proxy that the server is, such as "Velocity", or "".
	Proxy string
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
		o.writing.Lock()
		defer o.writing.Unlock()
		o.wroteAt = time.Now()
		o.clean = o.cleaner.write(o.clean[:0], raw)
		o.dispatch(string(o.clean))
		return nil
	})
	return len(raw), nil
}

// Close publishes the unfinished line and ends the commands that are waiting.
func (o *Output) Close() {
	defer close(o.closed)
	o.PublishUnfinished()
	if o.held != "" {
		o.feed.Publish(o.held + "\n")
	}
}

// LastLine returns the latest line, even an unfinished one such as a prompt, and when output last came.
func (o *Output) LastLine() (text string, at time.Time) {
	o.writing.Lock()
	defer o.writing.Unlock()
	return cmp.Or(string(o.cleaner.line), o.lastLine), o.wroteAt
}

// PublishUnfinished ends the unfinished line, so that a prompt is seen.
func (o *Output) PublishUnfinished() {
	o.writing.Lock()
	defer o.writing.Unlock()
	o.dispatch(string(o.cleaner.flush(nil)))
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
		output: o, command: command, options: options, silent: options.Background || isSilent(command),
		vanilla: options.Background || IsVanilla(command), printsData: printsData(command),
		opener: opener, closer: closer, running: opener == "", gap: lateGap, changed: make(chan struct{}, 1),
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	a.abandonedBefore = o.abandoned
	o.answers = append(o.answers, a)
	return a
}

func (o *Output) forget(a *Answer) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if a.awaitsMarker() && slices.Contains(o.answers, a) {
		o.abandoned++
	}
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
	o.lastLine = lines[strings.LastIndexByte(lines[:len(lines)-1], '\n')+1 : len(lines)-1]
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
		if o.held != "" && IsMarker(record.Message) && !strings.HasSuffix(line, SyntaxMark) {
			o.release() // This marker has no preamble, so that line was a command's.
		}
		if !record.HasHeader && o.isEcho(line) || mayHoldMarkers && o.takeMarker(record) {
			continue
		}
		o.release()
		if o.awaitsMarker() && IsMarkerPreamble(record.Message) {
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

// release routes the held line, if there is one.
func (o *Output) release() {
	if o.held != "" {
		o.route(o.held, logline.Parse(o.held))
		o.held = ""
	}
}

func (o *Output) isEcho(line string) bool {
	line = strings.TrimPrefix(line, ">") // Spigot's prompt has no space to know it by.
	if sentAt, ok := o.sent[line]; ok && time.Since(sentAt) < echoWindow {
		return true
	}
	command, ok := strings.CutPrefix(strings.TrimPrefix(line, bukkitNamespace), markerCommand)
	if strings.HasPrefix(line, optionsNote) {
		o.traits.Java = true
		return true
	}
	return ok && command == findNonce(command)
}

func (o *Output) awaitsMarker() bool {
	return o.settled < o.abandoned || slices.ContainsFunc(o.answers, (*Answer).awaitsMarker)
}

// takeMarker acts on the answer to a marker, and reports whether record is one.
// Nobody can imitate it, since a nonce is secret until it has been used.
func (o *Output) takeMarker(record logline.Record) bool {
	nonce, exact := findNonce(record.Message), IsMarker(record.Message)
	index := slices.IndexFunc(o.answers, func(a *Answer) bool {
		return nonce != "" && !a.returned && (a.opener == nonce && !a.running || a.closer == nonce)
	})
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
	a := o.answers[index]
	o.settled = max(o.settled, a.abandonedBefore)
	if a.opener == nonce {
		a.running, a.began, a.threadless = true, time.Now(), record.Thread == ""
		o.open, o.thread, o.last = a, record.Thread, fromCommand
	} else {
		a.finish()
		o.open, o.last = nil, fromUnknown
	}
	return true
}

// route gives a line to the feed, the observer and the commands that wait.
func (o *Output) route(line string, record logline.Record) {
	event := record.Event()
	if !o.traits.Headers && o.starts == 0 && !record.HasHeader && logline.HoldsDone(line) {
		event = logline.Event{Kind: logline.Done}
	}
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
	if imitatesNotice(record) {
		o.shown = append(o.shown, "  "...)
	}
	o.shown = append(append(o.shown, line...), '\n')
	o.lines++
}

func (o *Output) note(event logline.Event) {
	switch proxy := o.traits.Proxy != ""; {
	case event.Kind == logline.Proxy && (o.traits.Minecraft || o.starts > 0):
		return // A plugin or a player said it.
	case event.Kind == logline.ProxyListening && proxy:
		event.Kind = logline.Listening
		if o.traits.Proxy != "Velocity" && o.starts == 0 { // The others print no "Done" line.
			defer o.note(logline.Event{Kind: logline.Done})
		}
	case event.Kind == logline.ProxyStopping && proxy:
		event.Kind = logline.Stopping
	}
	o.events = append(o.events, event)
	o.players.note(event)
	switch event.Kind {
	case logline.Done:
		o.starts++
	case logline.Proxy:
		o.traits.Proxy = strings.Clone(event.Name)
	case logline.Version:
		o.traits.Minecraft = true
	case logline.Flavour:
		o.traits.Bukkit = o.traits.Bukkit || logline.IsBukkit(event.Name)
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
			a.offerUnmarked(record.Message, o.last != fromUnknown)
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
