package pipe

import (
	"errors"
	"io"
	"os"
	"testing"
	"testing/synctest"
	"time"
)

func TestWaitIdleOutlastsTheReadersWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := New()
		handled := 0
		go func() {
			defer far.Close()
			for one := make([]byte, 1); ; handled++ {
				if _, err := far.Read(one); err != nil {
					handled = -handled
					return
				}
				time.Sleep(time.Second)
			}
		}()
		_, _ = near.Write([]byte("abc"))
		if far.WaitIdle(); handled != 3 {
			t.Errorf("idle after %d of 3 bytes", handled)
		}
		near.Close()
		if far.WaitIdle(); handled != -3 {
			t.Error("idle before the reader saw the end")
		}
	})
}

func TestBytesOutliveTheWriterAndDeadlinesFire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := New()
		_ = far.SetDeadline(time.Now().Add(time.Minute))
		if _, err := far.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("read past the deadline: %v", err)
		}
		_, _ = near.Write([]byte("bye"))
		near.Close()
		if got, err := io.ReadAll(far); string(got) != "bye" || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	})
}
