package bots

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// reportedError is the failure of an action, with where it left the bot.
type reportedError struct {
	err    error
	report *botkit.Report
}

func (e *reportedError) Error() string { return fmt.Sprintf("%v\n%v", e.err, e.report) }
func (e *reportedError) Unwrap() error { return e.err }

// withReport adds the position, the broken blocks and the change of inventory to a result, or to a failure.
func withReport(result tool.Result, report *botkit.Report, err error) (tool.Result, error) {
	switch {
	case report == nil:
		return result, err
	case err != nil:
		return tool.Result{}, &reportedError{err, report}
	}
	result.Text += "\n" + report.String()
	if result.Value != nil && reflect.TypeOf(result.Data).Kind() == reflect.Struct {
		result.Value, err = mergeObjects(report, result.Data)
	}
	return result, err
}

// mergeObjects returns one JSON object with the members of all the structs.
func mergeObjects(structs ...any) (json.RawMessage, error) {
	members := map[string]json.RawMessage{}
	for _, value := range structs {
		object, err := json.Marshal(value)
		if err == nil {
			err = json.Unmarshal(object, &members)
		}
		if err != nil {
			return nil, err
		}
	}
	return json.Marshal(members)
}
