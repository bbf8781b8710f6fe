package proto

import (
	"errors"
	"reflect"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// ErrWrongPhase is a packet written in a phase or direction that does not carry it.
var ErrWrongPhase = errors.New("this side does not send that packet in this phase")

// ErrUnknownID is the cause of a *DecodeError for an id that the phase does not have.
var ErrUnknownID = errors.New("this release has no packet with that id")

// kind ties one of Mojang's packet names to a struct. Ids come from gamedata.
type kind struct {
	name   string
	goType reflect.Type
	make   func() Packet
}

func is[T any, P interface {
	*T
	Packet
}](name string) kind {
	return kind{name, reflect.TypeFor[P](), func() Packet { return P(new(T)) }}
}

// statusKinds are in the order of their ids.
func statusKinds() map[channel][]kind {
	return map[channel][]kind{
		{gamedata.Handshake, gamedata.Serverbound}: {is[Intention]("intention")},
		{gamedata.Status, gamedata.Serverbound}:    {is[StatusRequest]("status_request"), is[PingRequest]("ping_request")},
		{gamedata.Status, gamedata.Clientbound}:    {is[StatusResponse]("status_response"), is[PongResponse]("pong_response")},
		{gamedata.Login, gamedata.Clientbound}:     {is[Disconnect]("login_disconnect")},
	}
}

func packetKinds() map[channel][]kind {
	kinds := statusKinds()
	kinds[channel{gamedata.Login, gamedata.Clientbound}] = []kind{
		is[CookieRequest]("cookie_request"),
		is[CustomQuery]("custom_query"),
		is[Disconnect]("login_disconnect"),
		is[EncryptionRequest]("hello"),
		is[LoginCompression]("login_compression"),
		is[LoginFinished]("game_profile"),
		is[LoginFinished]("login_finished"),
	}
	kinds[channel{gamedata.Login, gamedata.Serverbound}] = []kind{
		is[CookieResponse]("cookie_response"),
		is[CustomQueryAnswer]("custom_query_answer"),
		is[Hello]("hello"),
		is[Key]("key"),
		is[LoginAcknowledged]("login_acknowledged"),
	}
	kinds[channel{gamedata.Configuration, gamedata.Clientbound}] = append(commonClientbound(),
		is[CodeOfConduct]("code_of_conduct"),
		is[FinishConfiguration]("finish_configuration"),
		is[RegistryData]("registry_data"),
		is[SelectKnownPacks]("select_known_packs"),
		is[UpdateEnabledFeatures]("update_enabled_features"),
	)
	kinds[channel{gamedata.Configuration, gamedata.Serverbound}] = append(commonServerbound(),
		is[AcceptCodeOfConduct]("accept_code_of_conduct"),
		is[FinishConfiguration]("finish_configuration"),
		is[SelectKnownPacks]("select_known_packs"),
	)
	kinds[channel{gamedata.Play, gamedata.Clientbound}] = slices.Concat(commonClientbound(), playClientbound())
	kinds[channel{gamedata.Play, gamedata.Serverbound}] = slices.Concat(commonServerbound(), playServerbound())
	return kinds
}

func commonClientbound() []kind {
	return []kind{
		is[CookieRequest]("cookie_request"),
		is[CustomPayload]("custom_payload"),
		is[Disconnect]("disconnect"),
		is[KeepAlive]("keep_alive"),
		is[Ping]("ping"),
		is[ResourcePackPush]("resource_pack_push"),
		is[StoreCookie]("store_cookie"),
		is[Transfer]("transfer"),
		is[UpdateTags]("update_tags"),
	}
}

func commonServerbound() []kind {
	return []kind{
		is[ClientInformation]("client_information"),
		is[CookieResponse]("cookie_response"),
		is[CustomPayload]("custom_payload"),
		is[KeepAlive]("keep_alive"),
		is[Pong]("pong"),
		is[ResourcePackResponse]("resource_pack"),
	}
}

func playClientbound() []kind {
	return []kind{
		is[AddEntity]("add_entity"),
		is[AwardStats]("award_stats"),
		is[BlockChangedAck]("block_changed_ack"),
		is[BlockEntityData]("block_entity_data"),
		is[BlockUpdate]("block_update"),
		is[ChangeDifficulty]("change_difficulty"),
		is[ChunkBatchFinished]("chunk_batch_finished"),
		is[ChunkBatchStart]("chunk_batch_start"),
		is[ClearDialog]("clear_dialog"),
		is[ContainerClose]("container_close"),
		is[ContainerSetContent]("container_set_content"),
		is[ContainerSetData]("container_set_data"),
		is[ContainerSetSlot]("container_set_slot"),
		is[CorrectVehicle]("move_vehicle"),
		is[DamageEvent]("damage_event"),
		is[DisguisedChat]("disguised_chat"),
		is[EntityEvent]("entity_event"),
		is[Explode]("explode"),
		is[ForgetLevelChunk]("forget_level_chunk"),
		is[GameEvent]("game_event"),
		is[LevelChunk]("level_chunk_with_light"),
		is[Login]("login"),
		is[MerchantOffers]("merchant_offers"),
		is[MoveEntity]("move_entity_pos"),
		is[MoveEntity]("move_entity_pos_rot"),
		is[MoveEntity]("move_entity_rot"),
		is[OpenBook]("open_book"),
		is[OpenScreen]("open_screen"),
		is[OpenSignEditor]("open_sign_editor"),
		is[PlayerAbilities]("player_abilities"),
		is[PlayerChat]("player_chat"),
		is[PlayerCombatKill]("player_combat_kill"),
		is[PlayerInfoRemove]("player_info_remove"),
		is[PlayerInfoUpdate]("player_info_update"),
		is[PlayerLookAt]("player_look_at"),
		is[PlayerPosition]("player_position"),
		is[PlayerRotation]("player_rotation"),
		is[PongResponse]("pong_response"),
		is[RecipeBookAdd]("recipe_book_add"),
		is[RecipeBookRemove]("recipe_book_remove"),
		is[RemoveEntities]("remove_entities"),
		is[RemoveMobEffect]("remove_mob_effect"),
		is[Respawn]("respawn"),
		is[RotateHead]("rotate_head"),
		is[SectionBlocksUpdate]("section_blocks_update"),
		is[SetChunkCacheCenter]("set_chunk_cache_center"),
		is[SetChunkCacheRadius]("set_chunk_cache_radius"),
		is[SetCursorItem]("set_cursor_item"),
		is[InitializeBorder]("initialize_border"),
		is[SetBorderCenter]("set_border_center"),
		is[SetBorderLerpSize]("set_border_lerp_size"),
		is[SetBorderSize]("set_border_size"),
		is[SetDefaultSpawnPosition]("set_default_spawn_position"),
		is[SetEntityData]("set_entity_data"),
		is[SetEntityLink]("set_entity_link"),
		is[SetEntityMotion]("set_entity_motion"),
		is[SetEquipment]("set_equipment"),
		is[SetExperience]("set_experience"),
		is[SetHealth]("set_health"),
		is[SetHeldSlot]("set_carried_item"),
		is[SetHeldSlot]("set_held_slot"),
		is[SetPassengers]("set_passengers"),
		is[SetPlayerInventory]("set_player_inventory"),
		is[SetTime]("set_time"),
		is[ShowDialog]("show_dialog"),
		is[StartConfiguration]("start_configuration"),
		is[SystemChat]("system_chat"),
		is[TakeItemEntity]("take_item_entity"),
		is[TeleportEntity]("entity_position_sync"),
		is[TeleportEntity]("teleport_entity"),
		is[UpdateAttributes]("update_attributes"),
		is[UpdateMobEffect]("update_mob_effect"),
		is[UpdateRecipes]("update_recipes"),
	}
}

func playServerbound() []kind {
	return []kind{
		is[AcceptTeleportation]("accept_teleportation"),
		is[Attack]("attack"),
		is[Chat]("chat"),
		is[ChatAck]("chat_ack"),
		is[ChatCommand]("chat_command"),
		is[ChatCommand]("chat_command_signed"),
		is[ChunkBatchReceived]("chunk_batch_received"),
		is[ClientCommand]("client_command"),
		is[ClientTickEnd]("client_tick_end"),
		is[ConfigurationAcknowledged]("configuration_acknowledged"),
		is[ContainerButtonClick]("container_button_click"),
		is[ContainerClick]("container_click"),
		is[ContainerClose]("container_close"),
		is[CustomClickAction]("custom_click_action"),
		is[EditBook]("edit_book"),
		is[Interact]("interact"),
		is[MovePlayer]("move_player_pos"),
		is[MovePlayer]("move_player_pos_rot"),
		is[MovePlayer]("move_player_rot"),
		is[MovePlayer]("move_player_status_only"),
		is[MoveVehicle]("move_vehicle"),
		is[PaddleBoat]("paddle_boat"),
		is[PingRequest]("ping_request"),
		is[PlaceRecipe]("place_recipe"),
		is[PlayerAction]("player_action"),
		is[PlayerCommand]("player_command"),
		is[PlayerInput]("player_input"),
		is[PlayerLoaded]("player_loaded"),
		is[RenameItem]("rename_item"),
		is[SelectTrade]("select_trade"),
		is[SetCarriedItem]("set_carried_item"),
		is[SetCreativeModeSlot]("set_creative_mode_slot"),
		is[SetFlying]("player_abilities"),
		is[SignUpdate]("sign_update"),
		is[Swing]("punch"),
		is[Swing]("swing"),
		is[UseItem]("use_item"),
		is[UseItemOn]("use_item_on"),
	}
}
