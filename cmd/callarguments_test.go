package cmd

import (
	"testing"

	"github.com/mcsteward/mcsteward/mcp/remote"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func describeForTest() (remote.Summary, error) {
	return remote.Summary{Arguments: map[string]remote.Argument{
		"name": {Type: tool.String}, "from": {Type: tool.Array}, "dryRun": {Type: tool.Boolean},
	}}, nil
}

func TestCallTakesArgumentsAsAShellPassesThem(t *testing.T) {
	for _, test := range []struct {
		words []string
		want  string
	}{
		{[]string{"name=12", "dryRun=true", "other=1"}, `{"dryRun":true,"name":"12","other":"1"}`},
		{[]string{"name=a,b"}, `{"name":"a,b"}`},
		{[]string{`name={"a":1}`}, `{"name":"{\"a\":1}"}`},
		{[]string{"from=100,60.5,-40"}, `{"from":[100,60.5,-40]}`},
		{[]string{"from=[100, 60, -40]"}, `{"from":[100,60,-40]}`},
		{[]string{"from=[Ann,Bo]"}, `{"from":["Ann","Bo"]}`},
		{[]string{"from=Ann"}, `{"from":["Ann"]}`},
		{[]string{"from=[]"}, `{"from":[]}`},
		{[]string{`from=[[1,2,3],["a, b"]]`}, `{"from":[[1,2,3],["a, b"]]}`},
		{[]string{"from= a,b "}, `{"from":" a,b "}`},
		{[]string{`{"name": "a=b", "from": [2, 63, 2]}`, "dryRun=true"}, `{"dryRun":true,"from":[2,63,2],"name":"a=b"}`},
	} {
		if got, err := callArguments("t", test.words, describeForTest); err != nil || string(got) != test.want {
			t.Errorf("%q gave %s, %v; want %s", test.words, got, err, test.want)
		}
	}
}

func TestCallNamesAnArgumentThatItCannotRead(t *testing.T) {
	for want, words := range map[string][]string{
		"between single quotes": {"{name:", "latest}"},
		`"name" is given twice`: {`{"name":"a"}`, "name=b"},
		`one is "60,"`:          {"from=[100,", "60,", "-40]"},
	} {
		_, err := callArguments("t", words, describeForTest)
		testkit.Fails(t, err, want)
	}
}
