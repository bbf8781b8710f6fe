// Command mcsteward runs a Minecraft server, and serves admin tools and bots for it over MCP.
package main

import "github.com/mcsteward/mcsteward/cmd"

func main() { cmd.Main() }
