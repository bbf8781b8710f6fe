package backup

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
)

func TestAnEditTakesEffectWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	old := map[string]string{"world/level.dat": "level", "world/a": "old", "world/b": "old", "world/c": "old"}
	edited := map[string]string{"world/level.dat": "level", "world/a": "new", "world/b": "new", "world/poi/d": "new"}
	for _, fault := range []string{"none", "cancel", "write", "rename"} {
		f := newFixture(t, old, wrapper.Stopped)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		renames := 0
		f.rename = func(from, to string) error {
			if renames++; fault == "none" && (!exists(f.path("world/a")) || !exists(f.path("world/b"))) {
				t.Errorf("a file is missing before rename %d", renames)
			} else if fault == "rename" && renames == 2 {
				return errFull
			}
			return os.Rename(from, to)
		}
		write := func(_ context.Context, out *os.File) error {
			_, err := out.WriteString("new")
			switch fault {
			case "cancel":
				cancel()
			case "write":
				return errFull
			}
			return err
		}
		done, err := f.Edit(ctx, nil, func(context.Context) (Edit, error) {
			return Edit{Reason: "test", Files: []EditedFile{{"world/a", 3, write}, {"world/b", 3, write}, {Name: "world/c"}, {"world/poi/d", 3, write}}}, nil
		})
		if fault == "none" {
			testkit.Check(t, err)
			wantFiles(t, f.dir, edited)
			wantSame(t, old, f.held(done.Before))
		} else if wantFiles(t, f.dir, old); err == nil || errors.Is(err, ErrHalfDone) {
			t.Errorf("%s: %v", fault, err)
		}
		if exists(f.path(asideFilesName)) {
			t.Errorf("%s: old files are left", fault)
		}
	}
}

func TestAnEditThatWasCutShortKeepsWhatTheGameHasSavedSince(t *testing.T) {
	t.Parallel()
	for saved, hasPlayed := range map[string]bool{"played": true, "new": false} {
		f := newFixture(t, map[string]string{"world/level.dat": "level", "world/a": "old", "world/b": "old"}, wrapper.Stopped)
		// No rename works after the first, so it cannot be taken back either, as after a kill.
		f.rename = func(from, to string) error {
			f.rename = func(string, string) error { return errFull }
			return os.Rename(from, to)
		}
		write := func(_ context.Context, out *os.File) error {
			_, err := out.WriteString("new")
			return err
		}
		_, err := f.Edit(t.Context(), nil, func(context.Context) (Edit, error) {
			return Edit{Reason: "test", Files: []EditedFile{{"world/a", 3, write}, {"world/b", 3, write}}}, nil
		})
		if f.rename = os.Rename; !errors.Is(err, ErrHalfDone) {
			t.Fatal(err)
		}
		if hasPlayed {
			testkit.WriteFiles(t, f.dir, map[string]string{"world/b": saved})
			testkit.Check(t, os.Chtimes(f.path("world/b"), time.Time{}, time.Now().Add(time.Minute)))
		}
		testkit.Check(t, f.recoverRestore())
		wantFiles(t, f.dir, map[string]string{"world/level.dat": "level", "world/a": "new", "world/b": saved})
	}
}
