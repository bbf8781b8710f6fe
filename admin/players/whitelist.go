package players

import (
	"errors"
	"slices"

	"github.com/mcsteward/mcsteward/internal/properties"
)

// Admission is who can get past the whitelist. Our bots are not counted.
type Admission struct {
	WhitelistOn bool
	// Listed and Operators count people. An operator needs no entry.
	Listed, Operators int
}

// Admission reads server.properties and the server's lists.
func (d *Directory) Admission() (Admission, error) {
	settings, err := properties.LoadServer(d.dir.Dir())
	if on, _ := settings.Bool("white-list", false); !on {
		return Admission{}, err
	}
	lists := loadRoster(d.dir.FS())
	recorded, err := d.readBots()
	bots := botNames(recorded)
	admission := Admission{WhitelistOn: true, Operators: len(lists.operators.entries)}
	for _, entry := range lists.whitelist.entries {
		if !slices.Contains(bots, entry.Name) {
			admission.Listed++
		}
	}
	return admission, errors.Join(append(lists.problems, err)...)
}
