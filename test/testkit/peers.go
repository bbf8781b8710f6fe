package testkit

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"
)

// Peers returns a path below test/peers, the folder of the Node scripts and their packages.
func Peers(t testing.TB, elements ...string) string {
	t.Helper()
	return filepath.Join(Root(t), "test", "peers", filepath.Join(elements...))
}

// AskPeer gives a Node script the question as JSON, and decodes what it prints into answer.
func AskPeer[Question, Answer any](t testing.TB, script string, question Question, answer *Answer) {
	t.Helper()
	input, err := json.Marshal(question)
	Check(t, err)
	node := exec.CommandContext(t.Context(), "node", Peers(t, script))
	node.Stdin, node.Stderr = bytes.NewReader(input), t.Output()
	output, err := node.Output()
	Check(t, err)
	Check(t, json.Unmarshal(output, answer))
}
