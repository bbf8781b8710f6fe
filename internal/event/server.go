package event

// Started says that the game server takes players.
type Started struct{}

// Kind implements Event.
func (Started) Kind() Kind     { return "started" }
func (Started) String() string { return "The server has started." }

// Stopped says that the game server ended because it was told to.
type Stopped struct {
	// How describes the exit.
	How string
}

// Kind implements Event.
func (Stopped) Kind() Kind       { return "stopped" }
func (e Stopped) String() string { return "The server has stopped: " + e.How + "." }

// Crashed says that the game server ended unasked, or failed to start.
type Crashed struct {
	// How describes the exit.
	How string
	// WillRestart is false when it stays down until someone starts it.
	WillRestart bool
}

// Kind implements Event.
func (Crashed) Kind() Kind { return "crashed" }
func (e Crashed) String() string {
	if e.WillRestart {
		return "The server is down and will be started again: " + e.How + "."
	}
	return "The server is down and stays down: " + e.How + "."
}

// Player is who an event is about. UUID is empty if the server did not give one.
type Player struct{ Name, UUID string }

// Joined says that a player has entered the game.
type Joined struct{ Player }

// Kind implements Event.
func (Joined) Kind() Kind       { return "joined" }
func (e Joined) String() string { return e.Name + " has joined." }

// Left says that a player has left the game.
type Left struct{ Player }

// Kind implements Event.
func (Left) Kind() Kind       { return "left" }
func (e Left) String() string { return e.Name + " has left." }
