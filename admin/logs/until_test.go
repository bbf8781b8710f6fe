package logs

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestUntil(t *testing.T) {
	const evening, late, night, morning = "[20:00:00 INFO]: evening\n", "[23:30:00 INFO]: late\n", "[02:00:00 INFO]: night\n", "[09:00:00 INFO]: morning\n"
	f := newFixture(t)
	f.write(evening + late)
	f.rotate("2026-01-30-1")
	f.write(night + morning)
	f.rotate("2026-01-31-1")

	f.expect(Query{Until: "2026-01-30"}, evening+late)
	f.expect(Query{Until: "2026-01-31 02:00", Lines: 2}, late+night)
	f.expect(Query{Until: "2026-01-29"}, "")
	f.expect(Query{Since: "2026-01-30 21:00", Until: "03:00"}, late+night)
	first := f.expect(Query{Since: "2026-01-30", Until: "2026-01-31 03:00", Lines: 2}, evening+late)
	rest := f.expect(Query{Cursor: first.Cursor, Until: "2026-01-31 03:00"}, night)
	if !first.More || rest.More {
		t.Errorf("More was %v, and then %v", first.More, rest.More)
	}
	f.expect(Query{Cursor: rest.Cursor}, morning)

	for want, query := range map[string]Query{
		"until is": {Until: "soon"}, "is before since": {Since: "1h", Until: "2h"}, "one of the two": {Until: "1h", WaitFor: "x"},
	} {
		_, err := f.Read(t.Context(), f.rules, query)
		testkit.Fails(t, err, want)
	}
}
