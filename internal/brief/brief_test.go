package brief

import "testing"

func TestOnlyWhatIsTooLongIsShortened(t *testing.T) {
	names := []string{"oak", "birch", "spruce"}
	for _, c := range []struct{ got, want string }{
		{Text("naïve", 6), "naïve"},
		{Text("naïve", 4), "naï…"},
		{Text("naïve", 3), "na…"},
		{List(names, 3), "oak, birch, spruce"},
		{List(names, 1), "oak and 2 more"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
