package health

import (
	"context"
	"iter"
	"log/slog"
	"time"

	"github.com/mcsteward/mcsteward/admin/history"
	"github.com/mcsteward/mcsteward/internal/event"
)

// figureInterval is how often the figures of a minute are read.
const figureInterval = 5 * time.Second

func (w *Watcher) warnOfHistory(err error) {
	if err != nil {
		w.historyWarnings.Do(func() { slog.Warn("The history could not be written: " + err.Error()) })
	}
}

func (w *Watcher) record(incident history.Incident) { w.warnOfHistory(w.config.History.Add(incident)) }

func (w *Watcher) recordEvents(events iter.Seq2[time.Time, event.Event]) {
	kinds := map[event.Kind]history.Kind{
		event.Started{}.Kind(): history.Start, event.Stopped{}.Kind(): history.Stop, event.Crashed{}.Kind(): history.Crash,
		event.BackupMade{}.Kind(): history.Backup, event.BackupFailed{}.Kind(): history.FailedBackup,
	}
	var lastEnd time.Time
	for at, happened := range events {
		kind, kept := kinds[happened.Kind()]
		if kept {
			w.record(history.Incident{Time: at, Kind: kind, Text: happened.String()})
		}
		switch kind {
		case history.Backup, history.FailedBackup:
			w.Refresh()
		case history.Stop, history.Crash:
			lastEnd = at
		}
	}
	// When mcsteward ends with the server, the stream may close before it tells of that.
	if exit := w.config.Server.Status().LastExit; exit != nil && exit.Time.After(lastEnd) && exit.Cause.Clean() {
		w.record(history.Incident{Time: exit.Time, Kind: history.Stop, Text: event.Stopped{How: exit.String()}.String()})
	}
}

// recordMinutes writes each minute once it is over. The first reading is written at once, and the last when ctx ends.
func (w *Watcher) recordMinutes(ctx context.Context) {
	var minute time.Time
	var figures history.Figures
	write := func() {
		if !minute.IsZero() {
			w.warnOfHistory(w.config.History.Put(figures.Minute(minute)))
		}
	}
	defer write()
	for sleep(ctx, figureInterval) {
		first := minute.IsZero()
		if now := time.Now().Truncate(time.Minute); !now.Equal(minute) {
			write()
			minute, figures = now, history.Figures{}
		}
		if w.readFigures(&figures); first {
			write()
		}
	}
}

func (w *Watcher) readFigures(figures *history.Figures) {
	w.mu.Lock()
	state, disk := *w.present(), w.disk
	w.mu.Unlock()
	if disk != nil {
		figures.Add(history.DiskFree, float64(disk.Free))
	}
	if state.since.IsZero() {
		return
	}
	players, cores := w.config.Load()
	if figures.Add(history.Players, float64(players)); cores >= 0 {
		figures.Add(history.CPU, cores)
	}
	if t := state.Ticks; t != nil && (state.lagging || state.TickCPU == 0 && time.Since(t.Time) < time.Minute) {
		figures.Add(history.Tick, t.Average)
	} else if state.TickCPU > 0 {
		figures.Add(history.Tick, state.TickCPU.Seconds()*1000)
	}
	if heap := state.Heap; heap != nil {
		figures.Add(history.Heap, float64(heap.Used))
		figures.Add(history.HeapLimit, float64(heap.Max))
	}
}
