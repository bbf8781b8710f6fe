package config

import (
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
}

func defaultServer() Server {
	return Server{Restart: wrapper.RestartOnCrash, StopTimeout: wrapper.DefaultStopTimeout, TermTimeout: wrapper.DefaultTermTimeout}
}

// Launch returns the owner's choices for starting the server.
func (c *Config) Launch() launch.Options {
	s := c.Server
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
		return c.wrong(err, "server")
	}
	return nil
}
