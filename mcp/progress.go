package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// progressGap is the least time between two notifications of one call.
const progressGap = 200 * time.Millisecond

// progressRelay carries a tool's reports to the client without making the tool
// wait: a bot reports from its tick loop, and a client may have stalled.
type progressRelay struct {
	ctx  context.Context
	call *sdk.CallToolRequest

	mu       sync.Mutex
	finished bool
	sending  chan struct{} // open while a notification is on its way
	lastSent time.Time
	reached  float64
}

func newProgressRelay(ctx context.Context, call *sdk.CallToolRequest) *progressRelay {
	return &progressRelay{ctx: ctx, call: call, finished: call.Params.GetProgressToken() == nil}
}

func (p *progressRelay) report(progress tool.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.finished || p.sending != nil || time.Since(p.lastSent) < progressGap {
		return
	}
	// The protocol demands a figure that grows with every notification.
	if progress.Done <= p.reached {
		progress.Done = p.reached + 0.001
	}
	sent := make(chan struct{})
	p.reached, p.lastSent, p.sending = progress.Done, time.Now(), sent
	safe.Go("reporting progress", func() {
		defer close(sent)
		_ = p.call.Session.NotifyProgress(p.ctx, &sdk.ProgressNotificationParams{ // A lost report costs nothing.
			ProgressToken: p.call.Params.GetProgressToken(), Message: progress.Message,
			Progress: progress.Done, Total: progress.Total,
		})
		p.mu.Lock()
		defer p.mu.Unlock()
		p.sending = nil
	})
}

// finish returns once no notification can follow the call's result.
func (p *progressRelay) finish() {
	p.mu.Lock()
	p.finished = true
	sending := p.sending
	p.mu.Unlock()
	if sending != nil {
		<-sending
	}
}
