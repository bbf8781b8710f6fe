package config

import (
	"errors"
	"path/filepath"
	"time"

	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

// Server says how the game server is started and stopped.
type Server struct {
	Command     []string              `yaml:"command"`
	Jar         string                `yaml:"jar"`
	Java        string                `yaml:"java"`
	Memory      string                `yaml:"memory"`
	JVMFlags    []string              `yaml:"jvmFlags"`
	Restart     wrapper.RestartPolicy `yaml:"restart"`
	StopTimeout time.Duration         `yaml:"stopTimeout"`
	TermTimeout time.Duration         `yaml:"termTimeout"`
	// SleepAfter is how long the server may be unused before it is stopped. 0 keeps it awake.
	SleepAfter  time.Duration `yaml:"sleepAfter"`
	HangTimeout time.Duration `yaml:"hangTimeout"`
}

func defaultServer() Server {
	policy := wrapper.DefaultPolicy()
	return Server{Restart: policy.Restart, StopTimeout: policy.StopTimeout, TermTimeout: policy.TermTimeout, HangTimeout: policy.HangTimeout}
}

// Policy returns when to restart the server, and how long to wait for it.
func (s Server) Policy() wrapper.Policy {
	return wrapper.Policy{Restart: s.Restart, StopTimeout: s.StopTimeout, TermTimeout: s.TermTimeout, HangTimeout: s.HangTimeout}
}

// Launch returns the owner's choices for starting the server.
func (c *Config) Launch() launch.Options {
	s := c.Server
	if filepath.Base(s.Java) != s.Java { // A bare name is looked up in PATH.
		s.Java = c.Resolve(s.Java)
	}
	return launch.Options{
		Command: s.Command, Jar: s.Jar, Java: s.Java, Memory: s.Memory, JVMFlags: s.JVMFlags,
		Runtimes: filepath.Join(StateDir(c.Dir), "java"),
	}
}

func (c *Config) checkServer() error {
	if err := c.Server.Restart.Validate(); err != nil {
		return c.wrong(err, "server", "restart")
	}
	if err := c.Launch().Validate(); err != nil {
		return c.wrong(err, "server", "memory")
	}
	if hang := c.Server.HangTimeout; hang != 0 && hang < time.Second {
		return c.wrong(errors.New("give a duration such as 5m, or 0 to leave a frozen server alone"), "server", "hangTimeout")
	}
	for key, timeout := range map[string]time.Duration{"stopTimeout": c.Server.StopTimeout, "termTimeout": c.Server.TermTimeout} {
		if timeout <= 0 {
			return c.wrong(errors.New("the server needs time to save; give a duration such as 2m"), "server", key)
		}
	}
	return nil
}
