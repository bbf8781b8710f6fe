// Package priority runs long work so that it yields the processor to the game.
package priority

// Low runs work at a low priority and waits for it. Goroutines that work starts have the usual one.
// work must not panic. Only Linux has a priority for each thread; elsewhere it just runs.
func Low(work func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runLow(work)
	}()
	<-done
}
