package proto

import "github.com/google/uuid"

// empty is the layout of a packet without fields.
type empty struct{}

func (*empty) layout(*wire) {}

// Intent is what a client connects for.
type Intent int

// The intents.
const (
	IntentStatus Intent = iota + 1
	IntentLogin
	// IntentTransfer is a login that another server's Transfer led to.
	IntentTransfer
)

// Intention is a client's first packet.
type Intention struct {
	Protocol int
	// Host is the name that was dialled. BungeeCord's forwarding appends to it.
	Host   string
	Port   uint16
	Intent Intent
}

func (p *Intention) layout(w *wire) {
	w.varInt(&p.Protocol)
	w.string(&p.Host)
	store(w, &p.Port, uint16(w.fixed(uint64(p.Port), 2)))
	if enum(w, &p.Intent, IntentTransfer); p.Intent == 0 {
		w.failf("the intent is missing")
	}
}

// StatusRequest asks for a StatusResponse.
type StatusRequest struct{ empty }

// StatusResponse is the server's entry in a server list.
type StatusResponse struct{ JSON string }

// Mod loaders list their mods here, beyond the usual limit of a string.
func (p *StatusResponse) layout(w *wire) { w.limitedString(&p.JSON, maxJSONText) }

// PingRequest asks for a PongResponse, which comes from off the game thread.
type PingRequest struct{ Time int64 }

func (p *PingRequest) layout(w *wire) { w.int64(&p.Time) }

// PongResponse echoes a PingRequest.
type PongResponse struct{ Time int64 }

func (p *PongResponse) layout(w *wire) { w.int64(&p.Time) }

const maxPlayerName = 16

// Hello is a client's request to log in.
type Hello struct {
	Name string
	UUID uuid.UUID
}

func (p *Hello) layout(w *wire) {
	w.limitedString(&p.Name, maxPlayerName)
	w.uuid(&p.UUID)
}

// EncryptionRequest is the server's answer to Hello in online mode.
type EncryptionRequest struct {
	ServerID string
	// PublicKey is an RSA key in PKIX form.
	PublicKey []byte
	Challenge []byte
	// Authenticate says that the server will ask its session server about the login.
	Authenticate bool
}

func (p *EncryptionRequest) layout(w *wire) {
	w.limitedString(&p.ServerID, 20)
	w.bytes(&p.PublicKey)
	w.bytes(&p.Challenge)
	w.bool(&p.Authenticate)
}

// Key answers an EncryptionRequest. Both fields are encrypted with its key.
type Key struct{ Secret, Challenge []byte }

func (p *Key) layout(w *wire) {
	w.bytes(&p.Secret)
	w.bytes(&p.Challenge)
}

// LoginCompression makes both sides compress packets of Threshold bytes or more.
type LoginCompression struct{ Threshold int }

func (p *LoginCompression) layout(w *wire) { w.varInt(&p.Threshold) }

// Profile identifies a player. Its properties, which hold the skin, are not kept.
type Profile struct {
	UUID uuid.UUID
	Name string
}

func (w *wire) profile(p *Profile) {
	w.uuid(&p.UUID)
	w.namedProperties(&p.Name)
}

func (w *wire) namedProperties(name *string) {
	w.string(name)
	for range w.count(0) {
		skipProperty(w)
	}
}

// LoginFinished admits a client under the profile that the server chose.
type LoginFinished struct {
	Profile
	// Session is zero before 26.2.
	Session uuid.UUID
}

func (p *LoginFinished) layout(w *wire) {
	w.profile(&p.Profile)
	if w.protocol < v1_21_2 {
		w.flag(true) // strict error handling
	}
	if w.protocol >= v26_2 {
		w.uuid(&p.Session)
	}
}

// LoginAcknowledged answers LoginFinished and begins configuration.
type LoginAcknowledged struct{ empty }

// CustomQuery is a question from a proxy or mod during login.
type CustomQuery struct {
	ID      int
	Channel string
	Data    []byte
}

func (p *CustomQuery) layout(w *wire) {
	w.varInt(&p.ID)
	w.identifier(&p.Channel)
	w.rest(&p.Data)
}

// CustomQueryAnswer answers a CustomQuery; nil Data means "not understood".
type CustomQueryAnswer struct {
	ID   int
	Data []byte
}

func (p *CustomQueryAnswer) layout(w *wire) {
	w.varInt(&p.ID)
	if w.flag(p.Data != nil) {
		w.rest(&p.Data)
	}
}
