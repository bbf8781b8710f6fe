package proto

import (
	"bytes"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Disconnect is the server's last packet, in any phase from login on.
type Disconnect struct{ Reason Text }

func (p *Disconnect) layout(w *wire) {
	if w.phase == gamedata.Login {
		w.jsonText(&p.Reason)
	} else {
		w.text(&p.Reason)
	}
}

// KeepAlive comes from the server, and must be sent back once, in order.
type KeepAlive struct{ ID int64 }

func (p *KeepAlive) layout(w *wire) { w.int64(&p.ID) }

// Ping comes from the server, and is answered with Pong.
type Ping struct{ ID int32 }

func (p *Ping) layout(w *wire) { w.int32(&p.ID) }

// Pong answers Ping.
type Pong struct{ ID int32 }

func (p *Pong) layout(w *wire) { w.int32(&p.ID) }

// CustomPayload is a message on a named channel, from either side.
type CustomPayload struct {
	Channel string
	Data    []byte
}

func (p *CustomPayload) layout(w *wire) {
	w.identifier(&p.Channel)
	w.rest(&p.Data)
}

// Brand returns the payload in which a side names its software.
func Brand(name string) *CustomPayload {
	w := wire{writing: true}
	w.string(&name)
	return &CustomPayload{Channel: "brand", Data: w.data}
}

// Brand returns the software's name, if the payload gives it.
func (p *CustomPayload) Brand() (name string, ok bool) {
	if p.Channel != "brand" {
		return "", false
	}
	w := wire{data: p.Data}
	w.string(&name)
	return name, w.err == nil
}

// ClientInformation holds a client's settings. Those not listed are written
// as a player's usual ones, with full chat and as few particles as possible.
type ClientInformation struct {
	Locale string
	// ViewDistance is in chunks.
	ViewDistance int
}

func (p *ClientInformation) layout(w *wire) {
	w.limitedString(&p.Locale, 16)
	w.int8(&p.ViewDistance)
	w.number(0)      // full chat
	w.flag(true)     // chat colours
	w.fixed(0x7F, 1) // every skin layer
	w.number(1)      // right-handed
	w.flag(false)    // text filtering
	w.flag(true)     // may be named in the server list
	if w.protocol >= v1_21_2 {
		w.number(2) // minimal particles
	}
}

// KnownPack is a data pack whose registry entries need not be sent.
type KnownPack struct{ Namespace, ID, Version string }

// SelectKnownPacks lists the server's packs; the client answers with those it has.
type SelectKnownPacks struct{ Packs []KnownPack }

func (p *SelectKnownPacks) layout(w *wire) {
	list(w, &p.Packs, func(w *wire, pack *KnownPack) {
		w.string(&pack.Namespace)
		w.string(&pack.ID)
		w.string(&pack.Version)
	})
}

// RegistryEntry is a biome, dimension type or the like; its index is its id.
type RegistryEntry struct {
	Name string
	// NBT is in the network form, or nil for an entry of a known pack.
	NBT []byte
}

// RegistryData is one of the registries that data packs can change.
type RegistryData struct {
	Registry string
	Entries  []RegistryEntry
}

func (p *RegistryData) layout(w *wire) {
	w.identifier(&p.Registry)
	list(w, &p.Entries, func(w *wire, entry *RegistryEntry) {
		w.identifier(&entry.Name)
		switch {
		case !w.flag(entry.NBT != nil):
		case w.writing:
			w.data = append(w.data, entry.NBT...)
		default:
			entry.NBT = bytes.Clone(w.skipNBT())
		}
	})
}

// UpdateTags replaces the tags of the registries that it names.
type UpdateTags struct{ Tags gamedata.Tags }

func (p *UpdateTags) layout(w *wire) {
	dictionary(w, &p.Tags, func(w *wire, tags *map[string][]int32) {
		dictionary(w, tags, func(w *wire, ids *[]int32) {
			// Not a list: a modded server has more ids than lists may hold.
			if n := w.count(len(*ids)); !w.writing {
				*ids = make([]int32, n)
			}
			for i := range *ids {
				varInt(w, &(*ids)[i])
			}
		})
	})
}

// dictionary is a list of identifiers and values, written in sorted order.
func dictionary[M ~map[string]V, V any](w *wire, m *M, layout func(*wire, *V)) {
	type entry struct {
		name  string
		value V
	}
	var entries []entry
	for _, name := range slices.Sorted(maps.Keys(*m)) {
		entries = append(entries, entry{name, (*m)[name]})
	}
	list(w, &entries, func(w *wire, e *entry) {
		w.identifier(&e.name)
		layout(w, &e.value)
	})
	if !w.writing {
		*m = make(M, len(entries))
		for _, e := range entries {
			(*m)[e.name] = e.value
		}
	}
}

// UpdateEnabledFeatures lists the server's feature flags, such as "vanilla".
type UpdateEnabledFeatures struct{ Features []string }

func (p *UpdateEnabledFeatures) layout(w *wire) { list(w, &p.Features, (*wire).identifier) }

// ResourcePackPush offers a pack. Configuration waits for a final ResourcePackResponse.
type ResourcePackPush struct {
	ID        uuid.UUID
	URL, Hash string
	Required  bool
	Prompt    Text
}

func (p *ResourcePackPush) layout(w *wire) {
	w.uuid(&p.ID)
	w.string(&p.URL)
	w.limitedString(&p.Hash, 40)
	w.bool(&p.Required)
	w.optionalText(&p.Prompt)
}

// PackStatus is how far a client got with a resource pack.
type PackStatus int

// The statuses. All but PackAccepted and PackDownloaded are final.
const (
	PackLoaded PackStatus = iota
	PackDeclined
	PackDownloadFailed
	PackAccepted
	PackDownloaded
	PackInvalidURL
	PackReloadFailed
	PackDiscarded
)

// ResourcePackResponse reports on the pack with that ID.
type ResourcePackResponse struct {
	ID     uuid.UUID
	Status PackStatus
}

func (p *ResourcePackResponse) layout(w *wire) {
	w.uuid(&p.ID)
	enum(w, &p.Status, PackDiscarded)
}

// CodeOfConduct holds rules that a client must accept before it plays.
type CodeOfConduct struct{ Text string }

func (p *CodeOfConduct) layout(w *wire) { w.string(&p.Text) }

// AcceptCodeOfConduct answers CodeOfConduct.
type AcceptCodeOfConduct struct{ empty }

const maxCookieSize = 5120

func (w *wire) cookie(value *[]byte) {
	if w.bytes(value); len(*value) > maxCookieSize {
		w.failf("a cookie of %d bytes exceeds the limit of %d", len(*value), maxCookieSize)
	}
}

// StoreCookie asks the client to keep a value, through transfers too.
type StoreCookie struct {
	Key   string
	Value []byte
}

func (p *StoreCookie) layout(w *wire) {
	w.identifier(&p.Key)
	w.cookie(&p.Value)
}

// CookieRequest asks for a stored value.
type CookieRequest struct{ Key string }

func (p *CookieRequest) layout(w *wire) { w.identifier(&p.Key) }

// CookieResponse answers CookieRequest; Value is nil if none was stored.
type CookieResponse struct {
	Key   string
	Value []byte
}

func (p *CookieResponse) layout(w *wire) {
	w.identifier(&p.Key)
	if w.flag(p.Value != nil) {
		w.cookie(&p.Value)
	}
}

// Transfer sends the client to another server.
type Transfer struct {
	Host string
	Port int
}

func (p *Transfer) layout(w *wire) {
	w.string(&p.Host)
	w.varInt(&p.Port)
}

// FinishConfiguration comes from the server and is sent back; play follows.
type FinishConfiguration struct{ empty }

// StartConfiguration takes a playing client back to configuration.
type StartConfiguration struct{ empty }

// ConfigurationAcknowledged answers StartConfiguration.
type ConfigurationAcknowledged struct{ empty }
