package join

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/lazy"
)

// maxReleasesTried bounds a join to a server that names another release at each refusal.
const maxReleasesTried = 4

// ErrUnknownRelease is a server newer than any whose packets are known.
var ErrUnknownRelease = errors.New("newer than any release that the bots know")

// ErrOtherRelease is a server that asks for another release than Options.Version.
var ErrOtherRelease = errors.New("the server does not take that release")

// CheckVersion returns an error unless version can be Options.Version.
func CheckVersion(version string) error {
	if _, ok := gamedata.ProtocolOf(version); !ok && version != "" {
		return fmt.Errorf("%.40q is not a release that bots play; %s", version, playedReleases())
	}
	return nil
}

func playedReleases() string {
	return "they play 1.21 to " + gamedata.VersionOf(proto.NewestProtocol)
}

// negotiate enters with the release that the server is thought to speak. A proxy's status
// says little about the server behind it, so a refusal that names a release is followed.
func (a attempt) negotiate(ctx context.Context) (*Session, error) {
	if a.Version != "" {
		return a.enterPinned(ctx)
	}
	server := a.server()
	release := server.knownRelease()
	remembered := release != nil
	var err error
	if !remembered {
		release, err = a.detect(ctx)
	}
	if err == nil {
		err = a.awaitFreeName(ctx)
	}
	for tried := []int(nil); err == nil; {
		session, refusal := a.enterWith(ctx, release)
		if refusal == nil {
			server.noteRelease(release)
			return session, nil
		}
		if tried = append(tried, release.Protocol); len(tried) == maxReleasesTried {
			return nil, refusal
		}
		named, asks := releasesNamedIn(refusal)
		untried := slices.DeleteFunc(slices.Clone(named), func(p int) bool { return slices.Contains(tried, p) })
		switch {
		case len(untried) > 0:
			release, err = a.firstWithData(ctx, untried)
		case remembered && mayBeAboutRelease(refusal):
			// The server may have been upgraded, and say so in words of its own.
			server.forgetStatus()
			if release, err = a.detect(ctx); err != nil && !asks || err == nil && slices.Contains(tried, release.Protocol) {
				return nil, refusal
			}
		case asks && len(named) == 0:
			return nil, fmt.Errorf("%w; bots do not know that release: %s", refusal, playedReleases())
		default:
			return nil, refusal
		}
		remembered = false
		server.noteRelease(release)
	}
	return nil, err
}

func (a attempt) enterPinned(ctx context.Context) (*Session, error) {
	if err := CheckVersion(a.Version); err != nil {
		return nil, err
	}
	protocol, _ := gamedata.ProtocolOf(a.Version)
	release, err := a.data(ctx, protocol)
	if err == nil {
		err = a.awaitFreeName(ctx)
	}
	if err != nil {
		return nil, err
	}
	session, err := a.enterWith(ctx, release)
	if _, asks := releasesNamedIn(err); asks {
		return nil, fmt.Errorf("the bot is set to speak %s, and %w: %w", a.Version, ErrOtherRelease, err)
	}
	if err == nil {
		a.server().noteRelease(release)
	}
	return session, err
}

// mayBeAboutRelease reports whether a join failed in a way that speaking the wrong release can cause.
func mayBeAboutRelease(err error) bool {
	_, kicked := errors.AsType[*KickError](err)
	_, undecoded := errors.AsType[*proto.DecodeError](err)
	return kicked && CauseOf(err) == OtherCause || undecoded
}

// detect asks the server what it speaks, and returns the data for that.
func (o Options) detect(ctx context.Context) (*gamedata.Release, error) {
	status, err := o.recentStatus(ctx)
	if isHangUp(err) {
		// With enable-status off, a server still tells an outdated client which release it wants.
		reply, _ := o.ask(ctx, loginPhase, o.intention(anyProtocol, proto.IntentLogin))
		if refusal, ok := reply.(*proto.Disconnect); ok {
			kick := &KickError{refusal.Reason}
			if named := releasesIn(refusal.Reason.String()); len(named) > 0 {
				o.server().noteHiddenStatus()
				return o.firstWithData(ctx, named)
			} else if kick.cause() == Throttled {
				return nil, kick
			}
		}
	}
	if err != nil {
		return nil, err
	}
	release, err := o.data(ctx, status.Protocol)
	if err == nil {
		return release, nil
	}
	// A proxy or a translating plugin echoes any protocol that it accepts, and otherwise names its newest.
	switch again, pingErr := o.ping(ctx, gamedata.NewestEmbedded); {
	case isHangUp(pingErr):
		return nil, pingErr
	case pingErr == nil && again.Protocol >= gamedata.OldestProtocol && again.Protocol <= gamedata.NewestEmbedded:
		return o.data(ctx, again.Protocol)
	}
	return nil, fmt.Errorf("the server runs %.60q: %w", status.Version, err)
}

// firstWithData returns the data of the first of the protocols that has any.
func (o Options) firstWithData(ctx context.Context, protocols []int) (*gamedata.Release, error) {
	var first error
	for _, protocol := range protocols {
		release, err := o.data(ctx, protocol)
		if err == nil {
			return release, nil
		} else if first == nil {
			first = fmt.Errorf("the server runs %q: %w", gamedata.VersionOf(protocol), err)
		}
	}
	return nil, first
}

func (o Options) data(ctx context.Context, protocol int) (release *gamedata.Release, err error) {
	switch {
	case protocol > proto.NewestProtocol && !o.TryUnknownRelease:
		return nil, fmt.Errorf("protocol %d is %w (%s)", protocol, ErrUnknownRelease, gamedata.VersionOf(proto.NewestProtocol))
	case o.Data != nil:
		release, err = o.Data(ctx, protocol)
	default:
		release, err = gamedata.ByProtocol(protocol)
	}
	if err == nil && release.Protocol != protocol {
		return nil, fmt.Errorf("it speaks protocol %d, but the game data is for %s (%d)", protocol, release.Version, release.Protocol)
	}
	return release, err
}

var (
	// asksForRelease finds the part of a refusal that names releases. A proxy puts its own words before it.
	// A number that no release of the game has, such as a mod's 2.5.26, is not enough.
	asksForRelease = regexp.MustCompile(`(?is)(?:outdated|incompatible|unsupported|(?:please|must|need to) use|still on|` +
		`(?:join|connect) (?:with|using)|(?:update|upgrade|downgrade|switch) (?:\w+ ){0,2}to|only (?:supports?|compatible|accepts?)|` +
		`server (?:is on|is running|runs)|requires? (?:minecraft|version)).*[^.\d](?:1\.(?:[7-9]|[12]\d)|[2-9]\d\.\d)\b.*`)
	// releaseSpan matches "1.21.4", "1.21.x" and ranges such as "1.7.2-26.2".
	releaseSpan = &lazy.Regexp{Pattern: `(\d+(?:\.\d+)+(?:\.x)?)(?: ?(?:-|–|to) ?(\d+(?:\.\d+)+(?:\.x)?))?`}
)

// releasesNamedIn returns the protocols that a refusal asks for, and whether it asks for any, known or not.
func releasesNamedIn(err error) (protocols []int, asks bool) {
	kick, ok := errors.AsType[*KickError](err)
	if !ok || kick.cause() != OtherCause {
		return nil, false
	}
	request := asksForRelease.FindString(kick.Reason.String())
	return releasesIn(request), request != ""
}

// releasesIn returns the known protocols that text names, newest first.
func releasesIn(text string) (protocols []int) {
	for _, span := range releaseSpan.FindAllStringSubmatch(text, -1) {
		oldest, newest := protocolsOf(span[1])
		if span[2] != "" {
			_, newest = protocolsOf(span[2])
			oldest = max(oldest, gamedata.OldestProtocol)
		}
		for protocol := oldest; protocol <= newest && oldest > 0; protocol++ {
			protocols = append(protocols, protocol)
		}
	}
	slices.Sort(protocols)
	slices.Reverse(protocols)
	return slices.Compact(protocols)
}

// protocolsOf returns the span of known protocols that a name such as "1.21.4" or "1.21.x" covers, or zeros.
func protocolsOf(name string) (oldest, newest int) {
	family, wild := strings.CutSuffix(name, ".x")
	oldest, _ = gamedata.ProtocolOf(family)
	newest = oldest
	for wild && oldest > 0 && strings.HasPrefix(gamedata.VersionOf(newest+1), family+".") {
		newest++
	}
	return oldest, newest
}
