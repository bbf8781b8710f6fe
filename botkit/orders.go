package botkit

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	// OrderCaller owns the jobs that players order in the game. Any caller may end them.
	OrderCaller = "(player)"
	// waitingOrders bounds the orders whose speaker has yet to be checked; more are dropped.
	waitingOrders = 256
	// heelDistance is how near the bot comes, in blocks.
	heelDistance = 2.5
)

// verb is what a player can tell a bot with no model connected.
type verb string

const (
	stop   verb = "stop"
	come   verb = "come"
	follow verb = "follow"
	stay   verb = "stay"
)

var verbs = map[string]verb{
	"stop": stop, "come": come, "come here": come, "come to me": come,
	"follow": follow, "follow me": follow, "stay": stay, "stay here": stay, "stay there": stay,
}

// order is a verb, and the chat in which a bot heard it.
type order struct {
	bot  *Bot
	verb verb
	said client.Entry
}

// parseOrder reads a line that holds nothing but the bot's name and a verb. A whisper may leave the name out.
func parseOrder(text, bot string, whispered bool) (verb, bool) {
	named := false
	var words []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" ,.:!@", r) }) {
		if !named && word == strings.ToLower(bot) {
			named = true
		} else if word != "please" {
			words = append(words, word)
		}
	}
	found, ok := verbs[strings.Join(words, " ")]
	return found, ok && (named || whispered)
}

// takeOrder is called on the bot's loop. Only a player's own message has a SenderID, so no other text can give an order.
func (b *Bot) takeOrder(entry client.Entry) {
	if verb, ok := parseOrder(entry.Text, b.name, entry.Kind == client.Whisper); ok && entry.SenderID != uuid.Nil {
		select {
		case b.fleet.orders <- order{b, verb, entry}:
		default:
		}
	}
}

func (f *Fleet) startObeying() {
	if f.config.Hooks.Obeys == nil {
		f.stopObeying = func() {}
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	f.orders, f.stopObeying = make(chan order, waitingOrders), func() { cancel(); <-done }
	safe.Go("obeying players", func() {
		defer close(done)
		f.obeyOrders(ctx)
	})
}

// obeyOrders takes them one at a time, so that the last one said is the one that holds.
func (f *Fleet) obeyOrders(ctx context.Context) {
	for {
		select {
		case o := <-f.orders:
			err := safe.Call("a player's order", func() error { return o.obey(ctx) })
			if err != nil {
				slog.Warn("a bot could not obey", "bot", o.bot.name, "player", o.said.Sender, "order", o.verb, "error", err)
			}
		case <-ctx.Done():
			return
		}
	}
}

// obey replaces whatever job the bot has. The bot keeps the limits of the caller who last used it.
func (o order) obey(ctx context.Context) error {
	b := o.bot
	if !b.fleet.config.Hooks.Obeys(ctx, o.said.SenderID) {
		return nil
	}
	// A caller could spawn a bot under a listed name, and end other callers' jobs through it.
	if b.fleet.has(o.said.Sender) {
		return errors.New("the speaker is a bot, and only people give orders")
	}
	slog.Info("a player gave a bot an order", "bot", b.name, "player", o.said.Sender, "order", o.verb)
	b.Events.Note(fmt.Sprintf("%.32q told the bot to %s", o.said.Sender, o.verb))
	if running := b.Job(); running != nil {
		running.entry.Cancel(fmt.Errorf("%w: the player %.32q told the bot to %s", ErrStopped, o.said.Sender, o.verb))
	}
	b.Hush("")
	caller := Caller{Name: OrderCaller, Permissions: b.memory.ReflexPermissions()}
	_, err := b.Start(caller, Work{Name: string(o.verb), Replace: true, Run: func(ctx context.Context, job *Job) (string, error) {
		o.reply(ctx, map[verb]string{stop: "Stopped.", come: "Coming.", follow: "Following you.", stay: "Staying here."}[o.verb])
		_, err := job.Act(ctx, o.carryOut)
		if err != nil && !errors.Is(err, ErrStopped) {
			o.reply(ctx, "I cannot get to you.") // The cause may hold positions, which chat must not give away.
		}
		return "Done.", err
	}})
	return err
}

// carryOut has nothing to do for stop and stay: any task ends the one before, and makes this the place that the bot keeps to.
func (o order) carryOut(a *action.Actor) error {
	if o.verb == stop || o.verb == stay {
		return nil
	}
	options := travel.FollowOptions{Distance: heelDistance, Locate: o.bot.fleet.config.Hooks.Locate, UntilNear: o.verb == come}
	return travel.FollowPlayer(a, client.Player{UUID: o.said.SenderID, Name: o.said.Sender}, options)
}

// reply answers a whisper with a whisper. A lost reply costs nothing, so the order does not wait for it or fail with it.
func (o order) reply(ctx context.Context, text string) {
	caller := Caller{Name: OrderCaller}
	if o.said.Kind == client.Whisper {
		if !join.IsAccountName(o.said.Sender) {
			return
		}
		text = "/msg " + o.said.Sender + " " + text
		caller.CheckCommand = func(command string) (string, error) { return command, nil }
	}
	if pilot := o.bot.currentLink().pilot; pilot != nil {
		safe.Go("a bot's reply", func() {
			_, _ = pilot.Do(context.WithoutCancel(ctx), action.Task{Owner: caller.Name, Permissions: caller.Permissions, Aside: true, Run: func(a *action.Actor) error {
				_, err := action.Say(a, text)
				return err
			}})
		})
	}
}
