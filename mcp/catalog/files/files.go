// Package files defines the tools that read and change the server's files.
package files

import (
	"context"
	"errors"
	"strings"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog/backups"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type listArgs struct {
	Path   string `json:"path" default:"." doc:"relative to the server folder"`
	Offset int    `json:"offset,omitempty" min:"0" doc:"entries to skip"`
	Limit  int    `json:"limit,omitempty" min:"0" doc:"most entries"`
	Backup string `json:"backup,omitempty" doc:"look into this backup instead"`
}

type readArgs struct {
	Path   string `json:"path" doc:"relative to the server folder"`
	Offset int    `json:"offset,omitempty" min:"0" doc:"lines to skip"`
	Limit  int    `json:"limit,omitempty" min:"0" doc:"most lines"`
	Backup string `json:"backup,omitempty" doc:"look into this backup instead"`
}

type searchArgs struct {
	Pattern string `json:"pattern" doc:"regular expression; ignores case unless it has a capital"`
	Path    string `json:"path" default:"." doc:"file or folder"`
}

type writeArgs struct {
	Path     string  `json:"path"`
	Content  *string `json:"content" doc:"the whole file"`
	SetAside bool    `json:"setAside,omitempty" doc:"instead remove a damaged settings file, so that a new one is made"`
}

type editArgs struct {
	Path string `json:"path"`
	Old  string `json:"old" doc:"exact text, as fs_read shows it"`
	New  string `json:"new"`
	All  bool   `json:"all,omitempty" doc:"replace every occurrence"`
}

type undoArgs struct {
	Path string `json:"path"`
}

// writeOptions may be given to either tool that writes, and apply to both.
type writeOptions struct {
	UnsafeWrites bool `yaml:"unsafeWrites"`
}

func newWriteOptions() access.Options { return &writeOptions{} }

func (o *writeOptions) Apply(profile *access.Profile, _ bool) error {
	profile.Files.UnsafeWrites = profile.Files.UnsafeWrites || o.UnsafeWrites
	return nil
}

// Tools read and change the files of the server folder.
func Tools(store *files.Store, manager *backup.Manager) tool.Set {
	view := func(call *tool.Call) files.View { return store.As(call.Profile.Files, call.Profile.Logs) }
	viewIn := func(call *tool.Call, backupName string) (files.View, error) {
		if backupName == "" {
			return view(call), nil
		}
		snapshot, err := backups.View(manager, backupName)
		if err != nil {
			return files.View{}, err
		}
		return view(call).In(snapshot.WithLinks()), nil
	}
	complete := func(foldersOnly bool) func(context.Context, *tool.Call, string) []string {
		return func(_ context.Context, call *tool.Call, typed string) []string {
			return view(call).Complete(typed, foldersOnly)
		}
	}
	return tool.Set{
		Tools: []tool.Tool{
			tool.DefineTyped(tool.Spec{
				Name: "fs_list", Toolset: access.Files, Effect: tool.Reads,
				Description: "List a folder of the server, with sizes and dates.",
			}, func(_ context.Context, call *tool.Call, args listArgs) (Page, error) {
				view, err := viewIn(call, args.Backup)
				if err != nil {
					return Page{}, err
				}
				page, err := view.List(args.Path, files.Range{Offset: args.Offset, Limit: args.Limit})
				return Page{page, "entries"}, withAdvice(err)
			}),
			tool.DefineTyped(tool.Spec{
				Name: "fs_read", Toolset: access.Files, Effect: tool.Reads, Long: true, Heavy: true,
				Description: "Read a file of the server. Unpacks .gz, shows NBT (.dat) as SNBT, sums up regions (.mca) by chunk, and shows secrets as " +
					files.Placeholder + ". For the log, prefer server_logs.",
			}, func(ctx context.Context, call *tool.Call, args readArgs) (Page, error) {
				view, err := viewIn(call, args.Backup)
				if err != nil {
					return Page{}, err
				}
				page, err := view.Read(ctx, args.Path, files.Range{Offset: args.Offset, Limit: args.Limit})
				return Page{page, "lines"}, withAdvice(err)
			}),
			tool.DefineTyped(tool.Spec{
				Name: "fs_search", Toolset: access.Files, OffWith: "fs_read", Effect: tool.Reads, Heavy: true,
				Description: "Find lines in the server's files, such as which config holds a setting. Gives path:line: text.",
			}, func(ctx context.Context, call *tool.Call, args searchArgs) (Matches, error) {
				found, err := view(call).Search(ctx, args.Pattern, args.Path)
				return Matches{found}, withAdvice(err)
			}),
			changeTool(store, tool.Spec{
				Name: "fs_edit", OffWith: "fs_write", Options: newWriteOptions,
				Description: "Replace text that occurs once in a file: the best way to change a setting. Refuses what would no longer parse. " +
					"In a plugin's or mod's file, more than numbers and booleans waits for the owner's approval.",
			}, func(view files.View, args editArgs) (files.Result, error) {
				return view.Edit(args.Path, args.Old, args.New, args.All)
			}),
			changeTool(store, tool.Spec{
				Name: "fs_write", Options: newWriteOptions,
				Description: "Create or replace a whole text file. A " + files.Placeholder +
					" left at its key keeps the real secret. For a small change use fs_edit.",
			}, write),
			changeTool(store, tool.Spec{
				Name: "fs_undo", OffWith: "fs_write",
				Description: "Take back the latest fs_write or fs_edit of a file. Call again to go further back.",
			}, func(view files.View, args undoArgs) (files.Result, error) { return view.Undo(args.Path) }),
		},
		Resources: []tool.Resource{
			{Path: "fs/read", Description: "A file of the server, with secrets masked.", Tool: "fs_read", Param: "path", Complete: complete(false)},
			{Path: "fs/list", Description: "A folder of the server.", Tool: "fs_list", Param: "path", Complete: complete(true)},
		},
	}
}

// changeTool defines a tool that changes one file, and records the change for the audit log.
func changeTool[Args any](store *files.Store, spec tool.Spec, change func(files.View, Args) (files.Result, error)) tool.Tool {
	spec.Toolset, spec.Approval = access.Files, tool.AsksItself
	return tool.DefineTyped(spec, func(_ context.Context, call *tool.Call, args Args) (Changed, error) {
		view := store.As(call.Profile.Files, call.Profile.Logs).WithApprover(func(c files.Change) error {
			return call.RequireApproval(tool.Ask{Action: "change " + c.Path, Reason: c.Reason, Detail: c.OwnerDiff, Covers: c.Before + " " + c.After})
		})
		if call.MustAsk {
			view = view.AskingAlways(tool.AlwaysAsksReason)
		}
		result, err := change(view, args)
		if err != nil {
			return Changed{}, withAdvice(err)
		}
		call.RecordChange(result.Diff)
		result.Change = files.Change{Path: result.Path, Diff: result.Diff}
		return Changed{result}, nil
	})
}

func write(view files.View, args writeArgs) (files.Result, error) {
	switch {
	case args.SetAside && args.Content != nil && *args.Content != "":
		return files.Result{}, errors.New("setAside takes no content; set the file aside first, and then write a new one")
	case args.SetAside:
		return view.SetAside(args.Path)
	case args.Content == nil:
		return files.Result{}, errors.New("content is required, unless setAside is true")
	}
	return view.Write(args.Path, withoutQuote(*args.Content))
}

// withoutQuote undoes tool.Quote, for a client that writes back exactly what it read.
func withoutQuote(content string) string {
	quoted := strings.TrimSuffix(content, "\n")
	first, last := strings.IndexByte(quoted, '\n'), strings.LastIndexByte(quoted, '\n')
	if first < last && tool.Quote(quoted[first+1:last+1]) == quoted {
		return quoted[first+1 : last+1]
	}
	return content
}
