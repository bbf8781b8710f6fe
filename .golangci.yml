version: "2"

run:
  tests: true
  build-tags: [peers, long]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - intrange
    - nilerr
    - nolintlint
    - unconvert
    - usestdlibvars
  exclusions:
    presets: [std-error-handling]
  settings:
    errcheck:
      # It has already asserted the failure that it hands back.
      exclude-functions: ["(*github.com/mcsteward/mcsteward/test/bottest.Rig).Fails"]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        botkit-stands-alone:
          files: ["**/botkit/**"]
          deny:
            - {pkg: github.com/mcsteward/mcsteward/wrapper, desc: botkit is a library of its own}
            - {pkg: github.com/mcsteward/mcsteward/admin, desc: botkit is a library of its own}
            - {pkg: github.com/mcsteward/mcsteward/mcp, desc: botkit is a library of its own}
        below-the-endpoint:
          files: ["**/wrapper/**", "**/admin/**"]
          deny:
            - {pkg: github.com/mcsteward/mcsteward/mcp, desc: the endpoint depends on these packages}
        one-home-for-the-sdk:
          files: ["$all", "!**/mcp/**", "!$test"]
          deny:
            - {pkg: github.com/modelcontextprotocol/go-sdk, desc: only mcp imports the MCP SDK}
        small-binary:
          files: ["$all", "!$test"]
          deny:
            - {pkg: text/template, desc: it stops the linker from dropping unused methods}
            - {pkg: html/template, desc: it stops the linker from dropping unused methods}
        outdated-go-mc:
          deny:
            - {pkg: github.com/Tnze/go-mc/bot, desc: fixed to 1.20.2}
            - {pkg: github.com/Tnze/go-mc/data, desc: fixed to 1.20.2}
            - {pkg: github.com/Tnze/go-mc/level, desc: fixed to 1.20.2 and adds 100 ms to start-up}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
