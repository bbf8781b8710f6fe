package files

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/admin/folder"
)

// The causes for which a caller can advise a way forward. Each comes wrapped in an error that names the file.
var (
	ErrIsFolder      = errors.New("is a folder")
	ErrNotText       = errors.New("is not text")
	ErrDamaged       = errors.New("is damaged: it holds zero bytes")
	ErrTooFar        = errors.New("the file is too large to read this far")
	ErrOldEmpty      = errors.New("old is empty")
	ErrOldNotFound   = errors.New("old is not in the file")
	ErrPartialFile   = errors.New("the content is only a part of the file, such as one page of it")
	ErrKeyRemoved    = errors.New("keep that line")
	ErrNoHistory     = errors.New("no earlier version is kept")
	ErrNeedsUnsafe   = errors.New("this needs unsafeWrites")
	ErrNeedsApproval = errors.New("this needs the owner's approval")
	ErrFileChanged   = errors.New("changed while the owner was being asked, so nothing was written")
)

// A refusal is a decision of policy, as opposed to a failure.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func refuse(format string, values ...any) error { return refusal{fmt.Errorf(format, values...)} }

func needsUnsafe(format string, values ...any) error {
	return refuse("%s; %w", fmt.Sprintf(format, values...), ErrNeedsUnsafe)
}

// IsRefusal reports whether err says that a profile may not do what it asked.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return refused || errors.Is(err, folder.ErrOutside) || errors.Is(err, folder.ErrPrivate)
}
