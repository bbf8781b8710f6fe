package textfile

import (
	"errors"
	"fmt"
	"io"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ParseYAML returns the documents in text. Its error names the first line with
// which the text fails in that way; the parser's own number is that of the
// enclosing block, which may start far above.
func ParseYAML(text string) ([]*yaml.Node, error) {
	documents, cause := parseYAML(text)
	if cause == nil {
		return documents, nil
	}
	var ends []int
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	line := 1 + sort.Search(len(ends)-1, func(i int) bool {
		_, err := parseYAML(text[:ends[i]])
		return err != nil && err.Error() == cause.Error()
	})
	problem := strings.TrimPrefix(cause.Error(), "yaml: ")
	if strings.HasPrefix(problem, "line ") {
		_, problem, _ = strings.Cut(problem, ": ")
	}
	return nil, fmt.Errorf("line %d: %s", line, problem)
}

func parseYAML(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}
