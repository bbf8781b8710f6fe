package launch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"time"
)

// NoJavaError means that no Java on this machine can run the server.
type NoJavaError struct {
	// Needed is the oldest release that would do; 0 if unknown.
	Needed int
	// Newest is the newest release found; 0 if there is none.
	Newest int
}

func (e *NoJavaError) Error() string {
	switch {
	case e.Needed == 0:
		return "the server needs Java, and none is installed"
	case e.Newest == 0:
		return fmt.Sprintf("the server needs Java %d, and none is installed", e.Needed)
	}
	return fmt.Sprintf("the server needs Java %d, and the newest one installed is %d", e.Needed, e.Newest)
}

// CheckJava returns a *NoJavaError unless Find would find a Java of at least that release.
func CheckJava(ctx context.Context, needed int, options Options) error {
	_, err := findJava(ctx, needed, options)
	return err
}

// findJava returns the owner's usual Java if it will do, since their plugins are
// known to work on it, and otherwise the oldest that will.
func findJava(ctx context.Context, needed int, options Options) (string, error) {
	if options.Java != "" {
		return chosenJava(ctx, needed, options.Java)
	}
	newest := 0
	for _, java := range usualJavas() {
		release := JavaRelease(ctx, java)
		if newest = max(newest, release); release >= max(needed, 1) {
			return java, nil
		}
	}
	best, bestRelease := "", 0
	for _, java := range installedJavas(options.Runtimes) {
		release := JavaRelease(ctx, java)
		newest = max(newest, release)
		if needed == 0 && release > bestRelease || needed > 0 && release >= needed && (best == "" || release < bestRelease) {
			best, bestRelease = java, release
		}
	}
	if best == "" {
		return "", &NoJavaError{Needed: needed, Newest: newest}
	}
	return filepath.Abs(best)
}

func chosenJava(ctx context.Context, needed int, java string) (string, error) {
	if info, err := os.Stat(java); err == nil && info.IsDir() {
		java = javaIn(java)
	}
	java, err := exec.LookPath(java)
	if err != nil {
		return "", fmt.Errorf("the configured Java cannot be run: %w", err)
	}
	if release := JavaRelease(ctx, java); release > 0 && release < needed {
		return "", fmt.Errorf("the server needs Java %d, and the configured %s is Java %d", needed, java, release)
	}
	return filepath.Abs(java)
}

func usualJavas() []string {
	var javas []string
	if java, err := exec.LookPath("java"); err == nil {
		javas = append(javas, java)
	}
	if home := os.Getenv("JAVA_HOME"); filepath.IsAbs(home) {
		javas = append(javas, javaIn(home))
	}
	return javas
}

// installedJavas lists where a java program may be, in the folders that installers use.
func installedJavas(runtimes string) []string {
	parents := []string{runtimes, "/usr/lib/jvm", "/usr/java", "/opt/java", "/Library/Java/JavaVirtualMachines"}
	if home, err := os.UserHomeDir(); err == nil {
		parents = append(parents, filepath.Join(home, ".sdkman", "candidates", "java"), filepath.Join(home, ".jdks"))
	}
	if programs := os.Getenv("ProgramFiles"); programs != "" {
		for _, vendor := range []string{"Java", "Eclipse Adoptium", "Microsoft", "Amazon Corretto", "Zulu"} {
			parents = append(parents, filepath.Join(programs, vendor))
		}
	}
	var javas []string
	for _, parent := range slices.DeleteFunc(parents, func(parent string) bool { return parent == "" }) {
		for _, name := range glob(parent, "*") {
			if java, ok := JavaOfRuntime(filepath.Join(parent, name)); ok {
				javas = append(javas, java)
			}
		}
	}
	return javas
}

// JavaOfRuntime returns the java program of the runtime unpacked in folder.
func JavaOfRuntime(folder string) (string, bool) {
	for _, home := range []string{folder, filepath.Join(folder, "Contents", "Home")} {
		if info, err := os.Stat(javaIn(home)); err == nil && info.Mode().IsRegular() {
			return javaIn(home), true
		}
	}
	return "", false
}

func javaIn(home string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(home, "bin", "java.exe")
	}
	return filepath.Join(home, "bin", "java")
}

// JavaRelease returns the feature release of a java program, or 0 if it does not
// work. The runtime's "release" file saves starting a JVM.
func JavaRelease(ctx context.Context, java string) int {
	target, err := filepath.EvalSymlinks(java)
	if err != nil {
		return 0
	}
	if description, err := os.ReadFile(filepath.Join(filepath.Dir(filepath.Dir(target)), "release")); err == nil {
		if release := releaseIn(description); release > 0 {
			return release
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, java, "-version")
	command.WaitDelay = time.Second
	banner, err := command.CombinedOutput()
	if err != nil {
		return 0
	}
	return releaseIn(banner)
}

// releaseIn reads JAVA_VERSION="21.0.4" and version "1.8.0_402" alike.
func releaseIn(text []byte) int {
	match := regexp.MustCompile(`(?:JAVA_VERSION=| version )"(?:1\.)?(\d{1,3})`).FindSubmatch(text)
	if match == nil {
		return 0
	}
	release, _ := strconv.Atoi(string(match[1])) // It is three digits at most.
	return release
}
