// Package settings reads the keys of server.properties that the sandbox honours.
package settings

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/mcsteward/mcsteward/internal/properties"
)

// Template is the server.properties that is written when there is none.
const Template = `#Minecraft server properties
allow-flight=false
difficulty=easy
enable-rcon=false
enforce-secure-profile=true
enforce-whitelist=false
gamemode=survival
level-name=world
level-seed=
level-type=minecraft\:normal
max-players=20
motd=A practice server for mcsteward
network-compression-threshold=256
online-mode=false
rcon.password=
rcon.port=25575
server-ip=127.0.0.1
server-port=25565
spawn-protection=16
view-distance=10
white-list=false
`

// GameModes returns the names of the game modes, by number.
func GameModes() []string { return []string{"survival", "creative", "adventure", "spectator"} }

// Difficulties returns the names of the difficulties, by number.
func Difficulties() []string { return []string{"peaceful", "easy", "normal", "hard"} }

// Settings is the content of server.properties. docs/sandbox.md says where it differs from the game's.
type Settings struct {
	IP                   string
	Port                 int
	MOTD                 string
	MaxPlayers           int
	CompressionThreshold int
	ViewDistance         int
	ChunkBatches         bool
	AcceptsTransfers     bool

	LevelName       string
	Seed            int64
	Flat            bool
	GameMode        int
	Difficulty      int
	SpawnProtection int
	SpawnMonsters   bool
	SpawnAnimals    bool
	AllowFlight     bool

	OnlineMode           bool
	LAN                  bool
	EnforceSecureProfile bool
	Whitelist            bool
	EnforceWhitelist     bool

	ResourcePack        string
	ResourcePackSHA1    string
	RequireResourcePack bool
	CodeOfConduct       bool

	RCON         bool
	RCONPort     int
	RCONPassword string
}

// Read returns the settings in file, or an error that names every bad value.
func Read(file properties.File) (Settings, error) {
	r := reader{file: file}
	flat := strings.TrimPrefix(strings.ToLower(file.Word("level-type", "")), "minecraft:") == "flat"
	s := Settings{
		IP:                   file.Word("server-ip", "127.0.0.1"),
		Port:                 r.number(file.Port("server-port", 25565)),
		MOTD:                 file.String("motd", "A practice server for mcsteward"),
		MaxPlayers:           r.number(file.Int("max-players", 20)),
		CompressionThreshold: r.number(file.Int("network-compression-threshold", 256)),
		ViewDistance:         min(max(r.number(file.Int("view-distance", 10)), 2), 32),
		ChunkBatches:         r.flag("sandbox-chunk-batches", true),
		AcceptsTransfers:     r.flag("accepts-transfers", false),

		LevelName:       file.String("level-name", "world"),
		Seed:            seed(file.Word("level-seed", "")),
		Flat:            flat,
		GameMode:        r.choice("gamemode", GameModes(), 0),
		Difficulty:      r.choice("difficulty", Difficulties(), 1),
		SpawnProtection: r.number(file.Int("spawn-protection", 16)),
		SpawnMonsters:   r.flag("spawn-monsters", !flat),
		SpawnAnimals:    r.flag("spawn-animals", !flat),
		AllowFlight:     r.flag("allow-flight", false),

		OnlineMode:           r.flag("online-mode", false),
		LAN:                  r.flag("sandbox-lan", false),
		EnforceSecureProfile: r.flag("enforce-secure-profile", true),
		Whitelist:            r.flag("white-list", false),
		EnforceWhitelist:     r.flag("enforce-whitelist", false),

		ResourcePack:        file.Word("resource-pack", ""),
		ResourcePackSHA1:    file.Word("resource-pack-sha1", ""),
		RequireResourcePack: r.flag("require-resource-pack", false),
		CodeOfConduct:       r.flag("enable-code-of-conduct", false),

		RCON:         r.flag("enable-rcon", false),
		RCONPort:     r.number(file.Port("rcon.port", 25575)),
		RCONPassword: file.String("rcon.password", ""),
	}
	return s, r.err
}

// reader gathers the errors of many look-ups.
type reader struct {
	file properties.File
	err  error
}

func (r *reader) number(n int, err error) int {
	r.err = errors.Join(r.err, err)
	return n
}

func (r *reader) flag(key string, fallback bool) bool {
	on, err := r.file.Bool(key, fallback)
	r.err = errors.Join(r.err, err)
	return on
}

// choice accepts a name or its number.
func (r *reader) choice(key string, names []string, fallback int) int {
	word := strings.ToLower(r.file.Word(key, names[fallback]))
	if n, err := strconv.Atoi(word); err == nil && n >= 0 && n < len(names) {
		return n
	}
	if n := slices.Index(names, word); n >= 0 {
		return n
	}
	return r.number(fallback, fmt.Errorf("server.properties: %s is %q, but must be one of %s", key, word, strings.Join(names, ", ")))
}

// seed follows the game: a number as it is, other text by Java's string hash, none at random.
func seed(text string) int64 {
	if text == "" {
		return rand.Int64()
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	var hash int32
	for _, unit := range utf16.Encode([]rune(text)) {
		hash = 31*hash + int32(unit)
	}
	return int64(hash)
}
