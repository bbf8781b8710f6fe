package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// typeSet is a set of ProtoDef types, each an array of a kind and its arguments.
type typeSet map[string]json.RawMessage

type phaseTypes struct{ ToClient, ToServer struct{ Types typeSet } }

func (im *importer) readProtocol() error {
	file, err := read[struct {
		Types                                           typeSet
		Handshaking, Status, Login, Configuration, Play phaseTypes
	}](im, "protocol")
	if err != nil {
		return err
	}
	if im.facts.Components, err = mapperNames(file.Types["SlotComponentType"]); err != nil {
		return fmt.Errorf("item components: %w", err)
	}
	for phase, types := range []phaseTypes{file.Handshaking, file.Status, file.Login, file.Configuration, file.Play} {
		for direction, set := range []typeSet{types.ToClient.Types, types.ToServer.Types} {
			names, err := packetNames(set["packet"])
			if err != nil {
				return fmt.Errorf("packets of phase %d: %w", phase, err)
			}
			im.facts.Packets[phase][direction] = im.mojangNames(gamedata.Phase(phase), gamedata.Direction(direction), names)
		}
	}
	return nil
}

// arguments returns the second element of a ProtoDef type.
func arguments[T any](definition json.RawMessage) (T, error) {
	var value T
	var pair [2]json.RawMessage
	if err := json.Unmarshal(definition, &pair); err != nil {
		return value, err
	}
	err := json.Unmarshal(pair[1], &value)
	return value, err
}

func packetNames(container json.RawMessage) ([]string, error) {
	fields, err := arguments[[]struct{ Type json.RawMessage }](container)
	if err != nil || len(fields) == 0 {
		return nil, errors.Join(errors.New("no id field"), err)
	}
	return mapperNames(fields[0].Type)
}

func mapperNames(mapper json.RawMessage) ([]string, error) {
	table, err := arguments[struct{ Mappings map[string]string }](mapper)
	if err != nil {
		return nil, err
	}
	var names []string
	for key, name := range table.Mappings {
		id, err := strconv.ParseInt(key, 0, 16)
		if err != nil {
			return nil, err
		}
		if name == "legacy_server_list_ping" { // not a packet, but the first byte of an old client's ping
			continue
		}
		names = append(names, make([]string, max(0, int(id)+1-len(names)))...)
		names[id] = name
	}
	return names, nil
}

func (im *importer) mojangNames(phase gamedata.Phase, direction gamedata.Direction, names []string) []string {
	renamed := map[string]string{}
	for pair := range strings.FieldsSeq(packetRenames[phase][direction] + " " + im.renamesOfRelease(direction)) {
		theirs, mojangs, _ := strings.Cut(pair, "=")
		renamed[theirs] = mojangs
	}
	for id, name := range names {
		if mojangs, ok := renamed[name]; ok {
			names[id] = mojangs
		}
	}
	if phase == gamedata.Configuration && direction == gamedata.Serverbound {
		// Until 1.21.5 minecraft-data lists two clientbound packets here too.
		names = slices.DeleteFunc(names, func(name string) bool { return name == "custom_report_details" || name == "server_links" })
	}
	return names
}

func (im *importer) renamesOfRelease(direction gamedata.Direction) string {
	switch protocol := im.facts.Protocol; {
	case direction == gamedata.Serverbound && protocol == 770: // minecraft-data has these two the wrong way round
		return "spectate=test_instance_block_action test_instance_block_action=teleport_to_entity"
	case direction == gamedata.Clientbound && protocol == 767:
		return "success=game_profile held_item_slot=set_carried_item"
	case direction == gamedata.Clientbound && protocol >= 774:
		return "open_horse_window=mount_screen_open"
	}
	return ""
}

// packetRenames pairs minecraft-data's packet names with Mojang's, where they differ.
var packetRenames = [...][2]string{
	gamedata.Handshake: {"", "set_protocol=intention"},
	gamedata.Status:    {"server_info=status_response ping=pong_response", "ping_start=status_request ping=ping_request"},
	gamedata.Login: {
		`disconnect=login_disconnect encryption_begin=hello success=login_finished compress=login_compression
		login_plugin_request=custom_query`,
		"login_start=hello encryption_begin=key login_plugin_response=custom_query_answer",
	},
	gamedata.Configuration: {
		`remove_resource_pack=resource_pack_pop add_resource_pack=resource_pack_push
		feature_flags=update_enabled_features tags=update_tags`,
		"settings=client_information resource_pack_receive=resource_pack",
	},
	gamedata.Play: {
		`abilities=player_abilities acknowledge_player_digging=block_changed_ack action_bar=set_action_bar_text
		add_resource_pack=resource_pack_push advancements=update_advancements animation=animate
		attach_entity=set_entity_link block_action=block_event block_break_animation=block_destruction
		block_change=block_update boss_bar=boss_event camera=set_camera chat_suggestions=custom_chat_completions
		chunk_biomes=chunks_biomes close_window=container_close collect=take_item_entity
		craft_progress_bar=container_set_data craft_recipe_response=place_ghost_recipe
		death_combat_event=player_combat_kill debug_block_value=debug/block_value debug_chunk_value=debug/chunk_value
		debug_entity_value=debug/entity_value debug_event=debug/event declare_commands=commands
		declare_recipes=update_recipes difficulty=change_difficulty end_combat_event=player_combat_end
		enter_combat_event=player_combat_enter entity_destroy=remove_entities entity_effect=update_mob_effect
		entity_equipment=set_equipment entity_head_rotation=rotate_head entity_look=move_entity_rot
		entity_metadata=set_entity_data entity_move_look=move_entity_pos_rot entity_sound_effect=sound_entity
		entity_status=entity_event entity_teleport=teleport_entity entity_update_attributes=update_attributes
		entity_velocity=set_entity_motion experience=set_experience explosion=explode face_player=player_look_at
		game_state_change=game_event held_item_slot=set_held_slot hide_message=delete_chat
		initialize_world_border=initialize_border kick_disconnect=disconnect map=map_item_data
		map_chunk=level_chunk_with_light move_minecart=move_minecart_along_track
		multi_block_change=section_blocks_update nbt_query_response=tag_query open_horse_window=horse_screen_open
		open_sign_entity=open_sign_editor open_window=open_screen ping_response=pong_response
		player_info=player_info_update player_remove=player_info_remove playerlist_header=tab_list
		position=player_position profileless_chat=disguised_chat rel_entity_move=move_entity_pos
		remove_entity_effect=remove_mob_effect remove_resource_pack=resource_pack_pop
		scoreboard_display_objective=set_display_objective scoreboard_objective=set_objective scoreboard_score=set_score
		select_advancement_tab=select_advancements_tab set_cooldown=cooldown set_projectile_power=projectile_power
		set_slot=container_set_slot set_ticking_state=ticking_state set_title_subtitle=set_subtitle_text
		set_title_time=set_titles_animation simulation_distance=set_simulation_distance sound_effect=sound
		spawn_entity=add_entity spawn_entity_experience_orb=add_experience_orb spawn_position=set_default_spawn_position
		statistics=award_stats step_tick=ticking_step sync_entity_position=entity_position_sync
		tab_complete=command_suggestions tags=update_tags teams=set_player_team tile_entity_data=block_entity_data
		tracked_waypoint=waypoint trade_list=merchant_offers unload_chunk=forget_level_chunk unlock_recipes=recipe
		update_health=set_health update_light=light_update update_time=set_time
		update_view_distance=set_chunk_cache_radius update_view_position=set_chunk_cache_center
		vehicle_move=move_vehicle window_items=container_set_content world_border_center=set_border_center
		world_border_lerp_size=set_border_lerp_size world_border_size=set_border_size
		world_border_warning_delay=set_border_warning_delay world_border_warning_reach=set_border_warning_distance
		world_event=level_event world_particles=level_particles`,
		`abilities=player_abilities advancement_tab=seen_advancements arm_animation=swing block_dig=player_action
		block_place=use_item_on change_gamemode=change_game_mode chat_message=chat close_window=container_close
		craft_recipe_request=place_recipe displayed_recipe=recipe_book_seen_recipe enchant_item=container_button_click
		entity_action=player_command flying=move_player_status_only generate_structure=jigsaw_generate
		held_item_slot=set_carried_item look=move_player_rot message_acknowledgement=chat_ack name_item=rename_item
		position=move_player_pos position_look=move_player_pos_rot query_block_nbt=block_entity_tag_query
		query_entity_nbt=entity_tag_query recipe_book=recipe_book_change_settings resource_pack_receive=resource_pack
		select_bundle_item=bundle_item_selected set_beacon_effect=set_beacon set_creative_slot=set_creative_mode_slot
		set_difficulty=change_difficulty set_slot_state=container_slot_state_changed settings=client_information
		spectate=teleport_to_entity steer_boat=paddle_boat steer_vehicle=player_input tab_complete=command_suggestion
		teleport_confirm=accept_teleportation tick_end=client_tick_end update_command_block=set_command_block
		update_command_block_minecart=set_command_minecart update_jigsaw_block=set_jigsaw_block update_sign=sign_update
		update_structure_block=set_structure_block use_entity=interact vehicle_move=move_vehicle
		window_click=container_click`,
	},
}
