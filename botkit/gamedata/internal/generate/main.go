// Command generate turns npm minecraft-data into the tables that package
// gamedata embeds. Run it through "go generate ./botkit/gamedata".
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

func main() {
	data := flag.String("data", "", "minecraft-data's data folder, which holds dataPaths.json")
	out := flag.String("out", "tables", "the folder to write to")
	flag.Parse()
	for _, protocol := range gamedata.Protocols() {
		if err := writeTable(*data, *out, protocol); err != nil {
			log.Fatalf("protocol %d: %v", protocol, err)
		}
	}
}

func writeTable(data, out string, protocol int) error {
	facts, err := importRelease(data, protocol)
	if err != nil {
		return err
	}
	if _, err := gamedata.New(facts); err != nil {
		return fmt.Errorf("the table would not load: %w", err)
	}
	var table bytes.Buffer
	if err := facts.Encode(&table); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, gamedata.TableName(protocol)), table.Bytes(), 0o644)
}
