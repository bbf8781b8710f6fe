package event

// Slept says that the game server is being stopped because nobody plays on it.
type Slept struct{}

// Kind implements Event.
func (Slept) Kind() Kind     { return "slept" }
func (Slept) String() string { return "The server goes to sleep, since nobody is playing." }

// Woke says that a sleeping server is being started.
type Woke struct {
	// For is a noun phrase, such as "a login as Alex". That name is only the client's claim.
	For string
}

// Kind implements Event.
func (Woke) Kind() Kind       { return "woke" }
func (e Woke) String() string { return "The server wakes for " + e.For + "." }
