package safe

import (
	"errors"
	"io"
	"testing"
)

func TestCall(t *testing.T) {
	if err := Call("read", func() error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("plain error = %v, want EOF", err)
	}
	err := Call("dig", func() error { panic("no floor") })
	if _, ok := errors.AsType[*PanicError](err); !ok || err.Error() != "internal error in dig: no floor" {
		t.Errorf("panic = %v", err)
	}
}
