package command

import (
	"slices"
	"strconv"
	"time"

	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/lang"
)

func parseStop(*parser) action {
	return func(s *source) error {
		defer s.Process.Stop()
		return s.report("commands.stop.stopping", "Stopping the server")
	}
}

func parseSaveAll(p *parser) action {
	flush := p.Accept("flush")
	return func(s *source) error {
		s.reply(lang.New("commands.save.saving", "Saving the game (this may take a moment!)"))
		if err := s.Game.Save(true); err != nil {
			s.Game.Log.Error("Failed to save the world: %v", err)
			return lang.New("commands.save.failed", "Unable to save the game (is there enough disk space?)")
		}
		if flush {
			s.Game.Log.Info("ThreadedAnvilChunkStorage: All dimensions are saved")
		}
		return s.report("commands.save.success", "Saved the game")
	}
}

func parseSaveOff(*parser) action {
	return func(s *source) error {
		if !s.Game.Autosave {
			return lang.New("commands.save.alreadyOff", "Saving is already turned off")
		}
		s.Game.Autosave = false
		return s.report("commands.save.disabled", "Automatic saving is now disabled")
	}
}

func parseSaveOn(*parser) action {
	return func(s *source) error {
		if s.Game.Autosave {
			return lang.New("commands.save.alreadyOn", "Saving is already turned on")
		}
		s.Game.Autosave = true
		return s.report("commands.save.enabled", "Automatic saving is now enabled")
	}
}

func parseTick(p *parser) action {
	p.Literal("query")
	return func(s *source) error {
		const target = time.Second / game.TicksPerSecond
		times := slices.Sorted(slices.Values(s.Process.TickTimes()))
		var mean time.Duration
		for _, spent := range times {
			mean += spent / time.Duration(len(times))
		}
		if mean > target {
			s.reply(lang.New("commands.tick.status.lagging", "The game is running, but can't keep up with the target tick rate"))
		} else {
			s.reply(lang.New("commands.tick.status.running", "The game is running normally"))
		}
		s.reply(lang.New("commands.tick.query.rate.running", "Target tick rate: %s per second.\nAverage time per tick: %sms (Target: %sms)",
			"20.0", milliseconds(mean), milliseconds(target)))
		percentile := func(n int) string { return milliseconds(times[len(times)*n/100]) }
		return s.answer("commands.tick.query.percentiles", "Percentiles: P50: %sms P95: %sms P99: %sms. Sample: %s",
			percentile(50), percentile(95), percentile(99), len(times))
	}
}

func milliseconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds()*1000, 'f', 1, 64) }
