package launch

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// readBatch outlines a Windows batch file, line by line.
func readBatch(text string) (o outline) {
	var (
		comment    = regexp.MustCompile(`(?i)^(rem\b|::|echo\b[^&|]*$)`)
		assignment = regexp.MustCompile(`(?i)^set "?(\w+)=(.*?)"?$`)
		reference  = regexp.MustCompile(`%\w+%|%~\w+|%[*\d]`)
		word       = regexp.MustCompile(`(?:"[^"]*"|[^\s"])+`)
		jump       = regexp.MustCompile(`(?i)\bgoto\s+:?(\w+)`)
	)
	values := map[string]string{"%*": " "}
	var labels, labelsBeforeLaunch []string
	for line := range strings.Lines(strings.ReplaceAll(text, "^\n", " ")) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "@")
		if line == "" || len(line) > maxValueBytes || comment.MatchString(line) {
			continue
		}
		line = reference.ReplaceAllStringFunc(line, func(name string) string { return cmp.Or(values[strings.ToLower(name)], unknown) })
		if match := assignment.FindStringSubmatch(line); match != nil {
			values["%"+strings.ToLower(match[1])+"%"] = match[2][:min(len(match[2]), maxValueBytes)]
			continue
		}
		if match := jump.FindStringSubmatch(line); match != nil && slices.Contains(labelsBeforeLaunch, strings.ToLower(match[1])) {
			o.endless = true
		}
		command, _, _ := strings.Cut(strings.NewReplacer("|", "&", ">", "&").Replace(line), "&")
		words := word.FindAllString(command, -1)
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], `"`, "")
		}
		switch label, isLabel := strings.CutPrefix(line, ":"); {
		case isLabel:
			labels = append(labels, strings.ToLower(label))
		case len(words) == 0:
		case isManager(words):
			o.callsManager = true
		case isLaunch(words):
			o.launch, o.background, o.endless = words[max(slices.IndexFunc(words, isJava), 0):], strings.EqualFold(words[0], "start"), false
			labelsBeforeLaunch = labels
		}
	}
	return o
}
