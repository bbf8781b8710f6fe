// Package files defines the tools that read and change the server's files.
package files

import (
	"context"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type listArgs struct {
	Path   string `json:"path" default:"." doc:"relative to the server folder"`
	Offset int    `json:"offset,omitempty" min:"0" doc:"entries to skip"`
	Limit  int    `json:"limit,omitempty" min:"0" doc:"most entries"`
}

type readArgs struct {
	Path   string `json:"path" doc:"relative to the server folder"`
	Offset int    `json:"offset,omitempty" min:"0" doc:"lines to skip"`
	Limit  int    `json:"limit,omitempty" min:"0" doc:"most lines"`
}

type searchArgs struct {
	Pattern string `json:"pattern" doc:"regular expression; ignores case unless it has a capital"`
	Path    string `json:"path" default:"." doc:"file or folder"`
}

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content" doc:"the whole file"`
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
func Tools(store *files.Store) tool.Set {
	view := func(call *tool.Call) files.View { return store.As(call.Profile.Files, call.Profile.Logs) }
	complete := func(foldersOnly bool) func(context.Context, *tool.Call, string) []string {
		return func(_ context.Context, call *tool.Call, typed string) []string {
			return view(call).Complete(typed, foldersOnly)
		}
	}
	return tool.Set{
		Tools: []tool.Tool{
			tool.Define(tool.Spec{
				Name: "fs_list", Toolset: access.Files, Effect: tool.Reads,
				Description: "List a folder of the server, with sizes and dates.",
			}, func(_ context.Context, call *tool.Call, args listArgs) (tool.Result, error) {
				page, err := view(call).List(args.Path, files.Range{Offset: args.Offset, Limit: args.Limit})
				return fileResult(Page{page, "entries"}, err)
			}),
			tool.Define(tool.Spec{
				Name: "fs_read", Toolset: access.Files, Effect: tool.Reads, Long: true,
				Description: "Read a file of the server. Unpacks .gz, shows NBT (.dat) as SNBT, sums up regions (.mca) by chunk, and shows secrets as " +
					files.Placeholder + ". For the log, prefer server_logs.",
			}, func(ctx context.Context, call *tool.Call, args readArgs) (tool.Result, error) {
				page, err := view(call).Read(ctx, args.Path, files.Range{Offset: args.Offset, Limit: args.Limit})
				return fileResult(Page{page, "lines"}, err)
			}),
			tool.Define(tool.Spec{
				Name: "fs_search", Toolset: access.Files, OffWith: "fs_read", Effect: tool.Reads,
				Description: "Find lines in the server's files, such as which config holds a setting. Gives path:line: text.",
			}, func(ctx context.Context, call *tool.Call, args searchArgs) (tool.Result, error) {
				found, err := view(call).Search(ctx, args.Pattern, args.Path)
				return fileResult(Matches(found), err)
			}),
			tool.Define(tool.Spec{
				Name: "fs_edit", Toolset: access.Files, OffWith: "fs_write", Options: newWriteOptions,
				Description: "Replace text that occurs once in a file: the best way to change a setting. " +
					"Refuses YAML, JSON or TOML that would no longer parse.",
			}, func(_ context.Context, call *tool.Call, args editArgs) (tool.Result, error) {
				return writeResult(view(call).Edit(args.Path, args.Old, args.New, args.All))
			}),
			tool.Define(tool.Spec{
				Name: "fs_write", Toolset: access.Files, Options: newWriteOptions,
				Description: "Create or replace a whole text file. A " + files.Placeholder +
					" left at its key keeps the real secret. For a small change use fs_edit.",
			}, func(_ context.Context, call *tool.Call, args writeArgs) (tool.Result, error) {
				return writeResult(view(call).Write(args.Path, withoutQuote(args.Content)))
			}),
			tool.Define(tool.Spec{
				Name: "fs_undo", Toolset: access.Files, OffWith: "fs_write",
				Description: "Take back the latest fs_write or fs_edit of a file. Call again to go further back.",
			}, func(_ context.Context, call *tool.Call, args undoArgs) (tool.Result, error) {
				return writeResult(view(call).Undo(args.Path))
			}),
		},
		Resources: []tool.Resource{
			{Path: "fs/read", Description: "A file of the server, with secrets masked.", Tool: "fs_read", Param: "path", Complete: complete(false)},
			{Path: "fs/list", Description: "A folder of the server.", Tool: "fs_list", Param: "path", Complete: complete(true)},
		},
	}
}

func writeResult(text string, err error) (tool.Result, error) { return fileResult(job.Text(text), err) }

func fileResult(value fmt.Stringer, err error) (tool.Result, error) {
	if files.IsRefusal(err) {
		err = tool.Refused(err)
	}
	if err != nil {
		return tool.Result{}, err
	}
	return tool.ResultOf(value), nil
}

// Page is a part of a file or of a listing.
type Page struct {
	files.Page
	// Unit names what is counted: lines or entries.
	Unit string
}

// String adds nothing to a whole file but the quotation.
func (page Page) String() string {
	if page.Lines == 0 && page.Total == 0 {
		return "It is empty."
	}
	if page.Lines == 0 {
		return fmt.Sprintf("There is nothing at offset %d: it has %d %s.", page.Offset, page.Total, page.Unit)
	}
	text := tool.Quote(page.Text)
	if page.Note != "" {
		text = page.Note + ":\n" + text
	}
	if page.Offset > 0 || page.HasMore() {
		text += fmt.Sprintf("\nThese are %s %d to %d", page.Unit, page.Offset+1, page.Offset+page.Lines)
		if page.Total >= 0 {
			text += fmt.Sprintf(" of %d", page.Total)
		}
		if page.HasMore() {
			text += fmt.Sprintf("; continue with offset=%d", page.Offset+page.Lines)
		}
		text += "."
	}
	return text
}

// Matches is what a search found.
type Matches files.Matches

func (found Matches) String() string {
	text := fmt.Sprintf("Matches: %d. Files searched: %d.", found.Count, found.Files)
	if found.Count > 0 {
		text += "\n" + tool.Quote(found.Text)
	}
	if len(found.Notes) > 0 {
		text += "\nNote: " + strings.Join(found.Notes, ". Note: ") + "."
	}
	return text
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
