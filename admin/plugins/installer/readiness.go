package installer

import (
	"context"
	"slices"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/plugins/repository"
)

// State is how a jar stands to another server.
type State string

// The states.
const (
	// Ready is a jar that nothing speaks against keeping.
	Ready State = "ready"
	// Updatable is a jar for which the plan has a build for that server.
	Updatable State = "updatable"
	// Blocking is a jar that loads now, would not load there, and has no build that would.
	Blocking State = "blocking"
)

// Verdict is the state of one enabled jar.
type Verdict struct {
	Plugin plugins.Plugin
	State  State
	// Reason is a clause, or "" where there is nothing to add.
	Reason string
}

func (v Verdict) String() string {
	text := clean(v.Plugin.Name+" "+v.Plugin.Version, 100) + ": " + string(v.State)
	if v.Reason != "" {
		text += " (" + clean(v.Reason, 500) + ")"
	}
	return text
}

// Outlook is what a change of server means for the enabled jars.
type Outlook struct {
	Plugins []Verdict
	// Plan has the updates, and the new dependencies that their service lists.
	Plan Plan
	// Notes say which services did not answer.
	Notes []string
}

// Readiness says of each enabled jar whether it is ready for target, can be updated for it, or blocks it. It sends the jars'
// hashes to the services, and downloads nothing. A jar that is marked for target and would load there is left as it is.
func (in *Installer) Readiness(ctx context.Context, target plugins.Server) (Outlook, error) {
	before, err := in.installed.Survey(ctx)
	if err != nil {
		return Outlook{}, err
	}
	there := before.On(target)
	r, unusable := in.newResolver(there)
	var outlook Outlook
	jars := enabled(there.List)
	if unusable != nil && len(jars) > 0 {
		outlook.Notes = append(outlook.Notes, "No service was asked: "+unusable.Error())
	}
	known, failures, err := r.recognise(ctx, jars)
	if err != nil {
		return Outlook{}, err
	}
	for _, failure := range failures {
		outlook.Notes = append(outlook.Notes, failure.Error())
	}
	for _, one := range known {
		r.present[one.Project.ID] = one.Project
	}
	for i, p := range enabled(before.List) {
		outlook.Plugins = append(outlook.Plugins, r.judge(ctx, p, jars[i], known[p.File], before.Server.Release != target.Release))
	}
	outlook.Plan = r.plan
	return outlook, ctx.Err()
}

// judge takes a jar as it is now and as it would be on the plan's server.
func (r *resolver) judge(ctx context.Context, now, there plugins.Plugin, known *repository.Known, releaseChanges bool) Verdict {
	release, verdict := r.plan.Server.Release, Verdict{Plugin: now, State: Ready}
	// Loaders take one of two copies, so each is judged as if it were alone.
	isCopy := func(p plugins.Problem) bool { return p.Kind == plugins.InstalledTwice }
	there.Problems = slices.DeleteFunc(slices.Clone(there.Problems), isCopy)
	loadsNow := len(slices.DeleteFunc(slices.Clone(now.Problems), isCopy)) == 0
	if len(there.Problems) > 0 && loadsNow {
		verdict.State, verdict.Reason = Blocking, there.Problems[0].Text
	} else if len(there.Problems) > 0 {
		verdict.Reason = "it does not load now either: " + there.Problems[0].Text
	}
	also := func(clause string) Verdict {
		if verdict.Reason != "" {
			clause = verdict.Reason + "; " + clause
		}
		verdict.Reason = clause
		return verdict
	}
	unfitThere := slices.ContainsFunc(there.Problems, func(p plugins.Problem) bool { return !p.ConcernsOthers() })
	switch update := newer(known, release); {
	case there.ClientOnly, !releaseChanges && verdict.State == Ready, known != nil && known.Installed.MarkedFor(release) && !unfitThere:
		return verdict
	case known == nil && verdict.State == Ready:
		return also("going by its jar alone, which no service that answered knows")
	case known == nil:
		return also("no service that answered knows its jar")
	case update == nil:
		return also("no newer build on " + string(known.Project.Service) + " is marked for " + release)
	default:
		if err := r.addUpdate(ctx, there, known.Project, *update); err != nil {
			return also("version " + update.Number + " cannot be installed: " + err.Error())
		}
		return Verdict{Plugin: now, State: Updatable, Reason: "to " + update.Number}
	}
}

// addUpdate adds the update with all that it needs, or nothing.
func (r *resolver) addUpdate(ctx context.Context, p plugins.Plugin, project repository.Project, version repository.Version) error {
	source, err := r.source(project.Service)
	if err == nil {
		err = checkFile(source, version)
	}
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(r.plan.Changes, func(c Change) bool { return sameProject(c.Project, project) }); i >= 0 {
		r.plan.Changes[i].Replaces = append(r.plan.Changes[i].Replaces, replacing(p)...) // It is installed twice.
		return nil
	}
	before := r.plan
	c := Change{Project: project, Version: version, Replaces: replacing(p)}
	c.Path = r.freePath(r.plan, c)
	if err = r.addChange(ctx, c); err != nil {
		r.plan = before
	}
	return err
}
