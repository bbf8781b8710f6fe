package priority

import (
	"syscall"
	"testing"
)

func TestOnlyTheWorkIsLowered(t *testing.T) {
	own := func() int {
		inverse, _ := syscall.Getpriority(syscall.PRIO_PROCESS, 0)
		return 20 - inverse
	}
	usual := own()
	for range 50 {
		var inside int
		started := make(chan int)
		Low(func() {
			inside = own()
			go func() { started <- own() }()
		})
		if child, after := <-started, own(); inside != max(usual, niceness) || child != usual || after != usual {
			t.Fatalf("niceness is %d in the work, %d in its goroutine and %d afterwards; it was %d", inside, child, after, usual)
		}
	}
}
