package proto

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/reportstest"
)

// sample is a packet with telling values in its fields.
type sample struct {
	packet Packet
	// peerSees lists fragments of the JSON that minecraft-protocol makes of it, on every release.
	peerSees string
	// It comes back unchanged from the protocol since, and before the protocol until.
	since, until int
	// minecraft-data describes it rightly only from the protocol peerSince, or with peerLacks never.
	peerSince int
	peerLacks bool
}

func (s sample) exactOn(protocol int) bool {
	return protocol >= s.since && (s.until == 0 || protocol < s.until)
}

var (
	someUUID = uuid.MustParse("f8ccd41b-3ab8-32d1-a575-afb9913101d6")
	somePos  = cube.Pos{X: -30_000_000, Y: -64, Z: 77}
	someVec  = cube.Vec{X: 1.5, Y: -2.25, Z: 3}
	someTurn = cube.Rotation{Yaw: 90, Pitch: -45}
	someSpot = Placement{Pos: someVec, Rotation: someTurn}
	someItem = Stack{Item: 7, Count: 3, Damage: 9}
)

const (
	seesPos  = `"location":{"x":-30000000,"z":77,"y":-64}`
	seesVec  = `"x":1.5,"y":-2.25,"z":3`
	seesTurn = `"yaw":90,"pitch":-45`
	seesItem = `"itemCount":3 "itemId":7 "type":"damage","data":9`
)

func connectionSamples() []sample {
	return []sample{
		{packet: &Intention{774, "example", 65535, IntentTransfer}, peerSees: `"serverPort":65535,"nextState":3`},
		{packet: &StatusRequest{}}, {packet: &StatusResponse{"{}"}}, {packet: &PingRequest{5}}, {packet: &PongResponse{-5}},
		{packet: &Hello{"Steward", someUUID}, peerSees: someUUID.String()},
		{packet: &EncryptionRequest{"", []byte{1}, []byte{2}, true}, peerSees: `"shouldAuthenticate":true`},
		{packet: &Key{[]byte{1}, []byte{2}}}, {packet: &LoginCompression{256}}, {packet: &LoginAcknowledged{}},
		{packet: &LoginFinished{Profile: Profile{someUUID, "Steward"}}, peerSees: `"username":"Steward"`},
		{packet: &LoginFinished{Session: someUUID}, since: v26_2},
		{packet: &CustomQuery{3, "velocity:player_info", []byte{4}}},
		{packet: &CustomQueryAnswer{ID: 3}}, {packet: &CustomQueryAnswer{3, []byte{1}}},
		{packet: &Disconnect{Translate("disconnect.spam", Plain("x"))}, peerSees: "disconnect.spam"},
		{packet: &KeepAlive{-1}}, {packet: &Ping{7}}, {packet: &Pong{7}},
		{packet: Brand("mcsteward"), peerSees: `"minecraft:brand"`},
		{packet: &ClientInformation{"en_us", 12}, peerSees: `"viewDistance":12,"chatFlags":0`},
		{packet: &SelectKnownPacks{[]KnownPack{{"minecraft", "core", "1"}}}},
		{packet: &RegistryData{"chat_type", []RegistryEntry{{"a:b", []byte{10, 0}}, {Name: "c"}}}, peerSees: `"minecraft:c"`},
		{packet: &UpdateTags{gamedata.Tags{"block": {"logs": {1, 300}, "c:x": {}}}}, peerSees: `"minecraft:logs","entries":[1,300]`},
		{packet: &UpdateEnabledFeatures{[]string{"vanilla"}}},
		{packet: &ResourcePackPush{someUUID, "u", "h", true, Plain("p")}, peerSees: `"forced":true`},
		{packet: &ResourcePackResponse{someUUID, PackDownloaded}, peerSees: `"result":4`},
		{packet: &CodeOfConduct{"be kind"}, since: v1_21_9}, {packet: &AcceptCodeOfConduct{}, since: v1_21_9},
		{packet: &StoreCookie{"a:b", []byte{1}}}, {packet: &CookieRequest{"a:b"}},
		{packet: &CookieResponse{"a:b", []byte{1}}}, {packet: &CookieResponse{Key: "a:b"}},
		{packet: &Transfer{"example", 25566}, peerSees: `"port":25566`},
		{packet: &FinishConfiguration{}}, {packet: &StartConfiguration{}}, {packet: &ConfigurationAcknowledged{}},
	}
}

func clientSamples() []sample {
	return []sample{
		{packet: &AcceptTeleportation{Teleport: 4}, peerSees: `"teleportId":4`},
		{packet: &AcceptTeleportation{4, someVec, someTurn}, since: v26_3},
		{packet: &MovePlayer{HasPos: true, Pos: someVec, OnGround: true}, peerSees: seesVec + ` "onGround":true`},
		{packet: &MovePlayer{HasRotation: true, Rotation: someTurn}, peerSees: seesTurn + ` "onGround":false`},
		{packet: &MovePlayer{true, true, someVec, someTurn, false, true}, peerSees: seesVec + "," + seesTurn + ` "onGround":false`, since: v1_21_2},
		{packet: &MovePlayer{OnGround: true}, peerSees: `"onGround":true`},
		{packet: &ClientTickEnd{}, since: v1_21_2}, {packet: &PlayerLoaded{}, since: v1_21_4},
		{packet: &MoveVehicle{Pos: cube.Vec{X: 1.5, Y: 62, Z: -3}, Rotation: cube.Rotation{Yaw: 90, Pitch: 5}}, peerSees: `"x":1.5 "z":-3 "yaw":90 "pitch":5`},
		{packet: &MoveVehicle{OnGround: true}, peerSees: `"onGround":true`, since: v1_21_4, peerSince: v1_21_4},
		{packet: &PaddleBoat{Left: true}, peerSees: `"leftPaddle":true "rightPaddle":false`},
		{packet: &PlayerInput{Forward: true, Sneak: true}, peerSees: `"forward":true "shift":true "sprint":false`, since: v1_21_2},
		{packet: &PlayerCommand{1, StartSprinting}, peerSees: `"start_sprinting"`},
		{packet: &PlayerCommand{1, StopSleeping}, peerSees: `"stop_sleeping"`},
		{packet: &PlayerCommand{1, StartSneaking}, peerSees: `"start_sneaking"`, until: v1_21_6},
		{packet: &SetFlying{true}, peerSees: `"flags":2`},
		{packet: &PlayerAction{StartDigging, somePos, cube.Up, 8}, peerSees: `"status":0,` + seesPos + `,"face":1,"sequence":8`},
		{packet: &PlayerAction{Action: FinishDigging}, peerSees: `"status":2`},
		{packet: &PlayerAction{Action: ChangeDiggingFace}, since: v26_3},
		{packet: &UseItemOn{MainHand, somePos, cube.East, cube.Vec{X: 1, Y: 0.5}, true, 8}, peerSees: seesPos + `,"direction":5,"cursorX":1,"cursorY":0.5 "insideBlock":true "sequence":8`},
		{packet: &UseItem{OffHand, 8, someTurn}, peerSees: `"sequence":8,"rotation":{"x":90,"y":-45}`},
		{packet: &Swing{}}, {packet: &Swing{Hand: OffHand}, until: v26_3},
		{packet: &Attack{Entity: 300}, peerSees: "300"},
		{packet: &Interact{Entity: 300, Hand: OffHand, Sneaking: true}, peerSees: `"target":300 "sneaking":true`},
		{packet: &Interact{At: cube.Vec{Y: 1}}, since: v26_1},
		{packet: &ContainerClick{Window: 2, StateID: StaleState, Slot: OutsideWindow, Button: 1, Mode: ClickThrow},
			peerSees: `"windowId":2,"stateId":-1,"slot":-999,"mouseButton":1,"mode":4,"changedSlots":[]`},
		{packet: &ContainerClick{Changed: []Prediction{{5, Stack{Item: 7, Count: 3}}}, Cursor: Stack{Item: 8, Count: 1}}, peerSees: `"itemId":7 "itemCount":3 "itemId":8`},
		{packet: &ContainerClose{100}, peerSees: `"windowId":100`},
		{packet: &SetCreativeModeSlot{36, someItem}, peerSees: `"slot":36 "itemCount":3 "type":"damage"`},
		{packet: &SetCarriedItem{8}, peerSees: `"slotId":8`},
		{packet: &PlaceRecipe{Window: 1, Number: 300, All: true}, since: v1_21_2},
		{packet: &PlaceRecipe{Name: "stick"}, until: v1_21_2},
		{packet: &Chat{Message: "hé😀", Time: 5, Offset: 2}, peerSees: `"message":"hé😀" "offset":2`},
		{packet: &ChatCommand{"list"}, peerSees: `"command":"list"`}, {packet: &ChatAck{64}, peerSees: `"count":64`},
		{packet: &ChunkBatchReceived{64}, peerSees: `"chunksPerTick":64`},
		{packet: &ClientCommand{RequestStats}, peerSees: `"request_stats"`},
	}
}

func serverSamples() []sample {
	spawn := SpawnInfo{DimensionType: 2, Dimension: "the_end", GameMode: Creative, LastDeath: &GlobalPos{"overworld", somePos}}
	envelope := Envelope{Type: 2, Name: Plain("Alex"), Target: Plain("Sam")}
	return []sample{
		{packet: &Login{Entity: 9, Dimensions: []string{"the_end"}, ViewDistance: 6, SpawnInfo: spawn, EnforcesSecureChat: true},
			peerSees: `"viewDistance":6 "gamemode":"creative" "enforcesSecureChat":true ` + seesPos},
		{packet: &Login{OnlineMode: true, SpawnInfo: spawn}, since: v26_2},
		{packet: &Respawn{SpawnInfo: spawn, KeepEntityData: true}, peerSees: `"copyMetadata":2`},
		{packet: &PlayerAbilities{Flying: true, MayFly: true, FlyingSpeed: 0.5}, peerSees: `"flags":6,"flyingSpeed":0.5`},
		{packet: &SetHealth{19.5, 18, 2}, peerSees: `"health":19.5,"food":18`},
		{packet: &SetExperience{0.5, 3, 40}, peerSees: `"level":3,"totalExperience":40`},
		{packet: &PlayerCombatKill{9, Plain("fell")}}, {packet: &AwardStats{[]Stat{{1, 2, 3}}}},
		{packet: &PlayerInfoUpdate{0xFF, []PlayerInfo{{Profile{someUUID, "Alex"}, Adventure, true, 30, Plain("A")}}}, peerSees: `"name":"Alex" "gamemode":2,"listed":1,"latency":30`},
		{packet: &PlayerInfoRemove{[]uuid.UUID{someUUID}}},
		{packet: &PlayerPosition{4, someSpot, RelativeY | RelativeVelocityY}, peerSees: seesVec + " " + seesTurn + ` "teleportId":4`},
		{packet: &PlayerRotation{Rotation: someTurn}, peerSees: `"yaw":90 "pitch":-45`, since: v1_21_2},
		{packet: &PlayerLookAt{true, someVec}, peerSees: seesVec},
		{packet: &LevelChunk{X: -1, Z: 2, Data: []byte{1, 2}}, peerSees: `"x":-1,"z":2`},
		{packet: &ForgetLevelChunk{-1, 2}, peerSees: `"chunkZ":2,"chunkX":-1`},
		{packet: &SetChunkCacheCenter{-1, 2}, peerSees: `"chunkX":-1,"chunkZ":2`}, {packet: &SetChunkCacheRadius{5}},
		{packet: &ChunkBatchStart{}}, {packet: &ChunkBatchFinished{9}}, {packet: &BlockChangedAck{8}},
		{packet: &BlockUpdate{somePos, 35722}, peerSees: seesPos + `,"type":35722`},
		{packet: &SectionBlocksUpdate{[]BlockUpdate{{cube.Pos{X: -15, Y: -62, Z: 35}, 1}}}, peerSees: `{"x":-1,"z":2,"y":-4},"records":[4402]`},
		{packet: &GameEvent{RainLevel, 0.5}},
		{packet: &SetTime{5, []Clock{{Ticks: 6000, Rate: 1}}}, peerSees: "6000"}, {packet: &SetTime{5, []Clock{{Ticks: 6000}}}},
		{packet: &SetDefaultSpawnPosition{GlobalPos{"overworld", somePos}}, peerSees: seesPos},
		{packet: &InitializeBorder{SetBorderCenter{1.5, -2}, SetBorderLerpSize{30, 40, 20}, 29999984, 5, 15}, peerSees: `"x":1.5,"z":-2,"oldDiameter":30,"newDiameter":40`},
		{packet: &SetBorderCenter{1.5, -2}, peerSees: `"x":1.5,"z":-2`}, {packet: &SetBorderSize{30}, peerSees: `"diameter":30`},
		{packet: &SetBorderLerpSize{30, 40, 20}, peerSees: `"oldDiameter":30,"newDiameter":40`},
		{packet: &ChangeDifficulty{3, true}, peerSees: `"hard"`},
		{packet: &Explode{Centre: someVec}, peerSees: seesVec},
		{packet: &Explode{Centre: someVec, Destroyed: []cube.Pos{{X: 2}}}, until: v1_21_2},
		{packet: &AddEntity{9, someUUID, 71, someSpot, 45, 3}, peerSees: `"type":71,` + seesVec + ` "pitch":-32,"yaw":64,"headPitch":32,"objectData":3`},
		{packet: &RemoveEntities{[]int32{1, 300}}}, {packet: &RotateHead{9, -90}, peerSees: `"headYaw":-64`},
		{packet: &MoveEntity{Entity: 9, HasDelta: true, Delta: someVec, OnGround: true}, peerSees: `"dX":6144,"dY":-9216`},
		{packet: &MoveEntity{Entity: 9, HasRotation: true, Rotation: someTurn, OnGround: true}, peerSees: `"yaw":64,"pitch":-32`},
		{packet: &MoveEntity{9, true, true, someVec, someTurn, false}},
		{packet: &TeleportEntity{Entity: 9, Placement: someSpot, OnGround: true}, peerSees: seesVec + ` "onGround":true`},
		{packet: &TeleportEntity{Entity: 9, Placement: someSpot, Relative: RelativeX}, since: v1_21_2},
		{packet: &CorrectVehicle{Pos: cube.Vec{Y: 62}, Rotation: cube.Rotation{Yaw: 90}}, peerSees: `"y":62 "yaw":90`},
		{packet: &SetEntityMotion{9, cube.Vec{X: 4, Z: -4}}}, {packet: &SetPassengers{9, []int32{1}}},
		{packet: &EntityEvent{9, StatusDied}, peerSees: `"entityStatus":3`},
		{packet: &DamageEvent{9, 2, 5, NoEntity, &someVec}, peerSees: `"sourceCauseId":6,"sourceDirectId":0`},
		{packet: &TakeItemEntity{1, 9, 3}, peerSees: `"collectedEntityId":1,"collectorEntityId":9`},
		{packet: &SetEquipment{9, []Equipment{{gamedata.MainHand, someItem}, {Slot: gamedata.Head}}}, peerSees: seesItem + ` "slot":5`},
		{packet: &UpdateAttributes{9, []Attribute{{3, 0.1, []Modifier{{"sprinting", 0.3, AddMultipliedTotal}}}}}, peerSees: `"amount":0.3,"operation":2`},
		{packet: &UpdateMobEffect{9, 2, 1, -1, false, true, true}, peerSees: `"duration":-1,"flags":6`}, {packet: &RemoveMobEffect{9, 2}},
		{packet: &SetEntityData{Entity: 9, Flags: new(Sneaking), Air: new(300), CustomName: new(Plain("Bo")), Pose: new(PoseCrouching), Using: new(byte(1)), Health: new(float32(7))},
			peerSees: `"key":6,"type":"pose","value":5 "key":9,"type":"float","value":7`},
		{packet: &SetEntityData{Entity: 9, Baby: new(true)}, peerSees: `"key":16,"type":"boolean","value":true`},
		{packet: &SetEntityLink{9, 4}, peerSees: `"entityId":9,"vehicleId":4`},
		{packet: &SetEntityData{Entity: 9, MobFlags: new(Aggressive)}, peerSees: `"key":15,"type":"byte","value":4`},
		{packet: &SetEntityData{Entity: 9, Swell: new(-1)}, peerSees: `"key":16,"type":"int","value":-1`},
		{packet: &SetEntityData{Entity: 9, Item: &someItem}, peerSees: seesItem},
		{packet: &OpenScreen{1, 5, Translate("container.chest")}, peerSees: `"inventoryType":5`},
		{packet: &ContainerSetContent{1, 2, []Stack{{}, someItem}, someItem}, peerSees: seesItem},
		{packet: &ContainerSetSlot{1, 2, 36, someItem}, peerSees: `"stateId":2,"slot":36 ` + seesItem},
		{packet: &SetCursorItem{someItem}, peerSees: seesItem}, {packet: &SetPlayerInventory{40, someItem}, peerSees: seesItem},
		{packet: &ContainerSetData{1, 2, 200}, peerSees: `"property":2,"value":200`}, {packet: &SetHeldSlot{8}, peerSees: `"slot":8`},
		{packet: &SystemChat{Plain("hi"), true}, peerSees: `"isActionBar":true`},
		{packet: &PlayerChat{Index: 1, Sender: someUUID, Signed: true, Message: "hi", Time: 5, Decorated: Plain("HI"), Envelope: envelope}, peerSees: `"plainMessage":"hi" "chatType":2 "Sam"`},
		{packet: &DisguisedChat{Plain("hi"), Envelope{Type: CustomChatType, Name: Plain("Server")}}, peerSees: `"chat.type.text" "Server"`},
	}
}

func allSamples() []sample {
	return slices.Concat(connectionSamples(), clientSamples(), serverSamples(), screenSamples())
}

// channelsOf returns every channel that carries the packet.
func (c *Codec) channelsOf(packet Packet) (channels []channel) {
	for ch, routes := range c.channels {
		if _, belongs := routes.byType[reflect.TypeOf(packet)]; belongs {
			channels = append(channels, ch)
		}
	}
	return channels
}

func codecFor(t testing.TB, protocol int) *Codec { return NewCodec(reportstest.Release(t, protocol)) }

func eachProtocol(t *testing.T, test func(*testing.T, *Codec)) {
	for protocol := v1_21; protocol <= NewestProtocol; protocol++ {
		t.Run(fmt.Sprint(protocol), func(t *testing.T) { test(t, codecFor(t, protocol)) })
	}
}
