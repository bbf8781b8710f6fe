package upgrades

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

type memoryArgs struct {
	Size string `json:"size,omitempty" doc:"such as 6G or 3072M; without it, shows the present size and the machine's memory"`
}

func (p Parts) memoryTool() tool.Tool {
	return tool.DefineTyped(tool.Spec{
		Name: "server_memory", Toolset: access.Console, Effect: tool.Changes, Approval: tool.AsksItself,
		Description: "Show or set how much memory (Java heap, -Xmx) the server may use from its next start. Setting it asks the owner.",
	}, p.memory)
}

func (p Parts) memory(_ context.Context, call *tool.Call, args memoryArgs) (Memory, error) {
	if p.Upgrader.Setup == nil {
		return Memory{}, errors.New("this server does not run on Java, so it has no heap to set")
	}
	setup := p.Upgrader.Setup()
	now := Memory{Heap: setup.Launch.Heap(setup.Dir)}
	if args.Size == "" && call.MustAsk {
		return now, call.RequireApproval(tool.Ask{Action: "show the server's memory", Reason: tool.AlwaysAsksReason})
	} else if args.Size == "" {
		return now, nil
	}
	size, err := setup.Launch.CheckMemory(args.Size)
	if err != nil {
		return Memory{}, err
	} else if now.SetBy != "" {
		return Memory{}, fmt.Errorf("nothing was changed, since server.memory would have no effect. %s", now.advice(size))
	}
	change := fmt.Sprintf("server.memory in config.yml: %s becomes %s. The machine has %dM.", now.Size, size, now.MachineMiB)
	if err := call.RequireApproval(tool.Ask{Action: "let the server use " + size + " of memory", Reason: "it changes mcsteward's own settings", Detail: change}); err != nil {
		return Memory{}, err
	}
	if err := p.Upgrader.SetMemory(size); err != nil {
		return Memory{}, err
	}
	call.RecordChange(change)
	now.Was, now.Size = now.Size, size
	return now, nil
}

// Memory is the server's heap at its next start.
type Memory struct {
	launch.Heap
	// Was is the size before the call changed it, or empty.
	Was string
}

func (m Memory) advice(size string) string {
	flag := "add -Xmx" + size + " after java"
	if m.Size != "" {
		flag = fmt.Sprintf("change -Xmx%.20s to -Xmx%s", m.Size, size)
	}
	return fmt.Sprintf("Java's flags come from %s, which no tool may edit: have the owner %s there, and start mcsteward again.", m.SetBy, flag)
}

func (m Memory) String() string {
	if m.Was != "" {
		return fmt.Sprintf("server.memory is now %s, and was %s. It takes effect at the next start: restart with server_control.", m.Size, m.Was)
	}
	text := fmt.Sprintf("The heap at the next start: %.20s, set by %s.", cmp.Or(m.Size, "no limit that can be seen"), cmp.Or(m.SetBy, "server.memory or its default"))
	if m.MachineMiB > 0 {
		text += fmt.Sprintf(" The machine has %dM, of which a quarter should stay free.", m.MachineMiB)
	}
	return text
}
