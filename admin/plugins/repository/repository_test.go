package repository

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestParseReference(t *testing.T) {
	for text, want := range map[string]string{
		"Modrinth: luckperms": "Modrinth luckperms true", "hangar:ViaVersion": "Hangar ViaVersion true",
		"https://modrinth.com/plugin/worldedit/versions?l=paper": "Modrinth worldedit true", "https://hangar.papermc.io/EngineHub/WorldEdit": "Hangar WorldEdit true",
		"WorldEdit": "  false", "Create: Addons": "  false", "https://modrinth.com.example/mod/a": "  false", "https://modrinth.com/mods": "  false",
	} {
		if service, slug, ok := ParseReference(text); fmt.Sprintf("%s %s %t", service, slug, ok) != want {
			t.Errorf("%q gave %q, %q, %t", text, service, slug, ok)
		}
	}
}

func TestModrinthsTwoWaysToMarkAClientsMod(t *testing.T) {
	for text, want := range map[string]bool{
		`{"environment":["client_only","singleplayer_only"]}`:                                       true,
		`{"environment":["client_only","client_only_server_optional"],"server_side":"unsupported"}`: false,
		`{"environment":["unknown"],"server_side":"unsupported"}`:                                   true,
		`{"environment":[],"server_side":"unknown"}`:                                                false,
		`{"server_side":"unsupported"}`:                                                             true,
	} {
		var p modrinthProject
		if testkit.Check(t, json.Unmarshal([]byte(text), &p)); p.project().ClientOnly != want {
			t.Errorf("%s gave %t", text, !want)
		}
	}
}

func TestModrinthVersionWithNoPrimaryFile(t *testing.T) {
	var v modrinthVersion
	testkit.Check(t, json.Unmarshal([]byte(`{"files":[{"filename":"a.jar"},{"filename":"b.jar"}],"dependencies":[
		{"version_id":"V","project_id":null,"dependency_type":"required"},{"project_id":"E","dependency_type":"embedded"},
		{"project_id":"O","dependency_type":"optional"},{"project_id":"R","dependency_type":"incompatible"}]}`), &v))
	if got := v.version(); got.FileName != "a.jar" || fmt.Sprint(got.Needs, got.Rivals) != "[{ V }] [R]" {
		t.Errorf("got %+v", got)
	}
}
