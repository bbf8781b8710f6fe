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
        # A folder imports only the folders below it in docs/architecture.md. Tests may import any.
        floor-app:
          files: ["${base-path}/app/*.go", "${base-path}/app/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/mcsteward/mcsteward/cmd}
        floor-web:
          files: ["${base-path}/web/*.go", "${base-path}/web/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/mcsteward/mcsteward/cmd}
            - {pkg: github.com/mcsteward/mcsteward/app}
            - {pkg: github.com/mcsteward/mcsteward/sandbox}
        floor-mcp:
          files: ["${base-path}/mcp/*.go", "${base-path}/mcp/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/mcsteward/mcsteward/cmd}
            - {pkg: github.com/mcsteward/mcsteward/app}
            - {pkg: github.com/mcsteward/mcsteward/web}
            - {pkg: github.com/mcsteward/mcsteward/sandbox}
        floor-admin:
          files: ["${base-path}/admin/*.go", "${base-path}/admin/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/mcsteward/mcsteward/cmd}
            - {pkg: github.com/mcsteward/mcsteward/app}
            - {pkg: github.com/mcsteward/mcsteward/web}
            - {pkg: github.com/mcsteward/mcsteward/mcp}
            - {pkg: github.com/mcsteward/mcsteward/sandbox}
            - {pkg: github.com/mcsteward/mcsteward/systemd}
        floor-systemd:
          files: ["${base-path}/systemd/*.go", "${base-path}/systemd/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/mcsteward/mcsteward/cmd}
            - {pkg: github.com/mcsteward/mcsteward/app}
            - {pkg: github.com/mcsteward/mcsteward/web}
            - {pkg: github.com/mcsteward/mcsteward/mcp}
            - {pkg: github.com/mcsteward/mcsteward/admin}
            - {pkg: github.com/mcsteward/mcsteward/sandbox}
        floor-wrapper:
          files: ["${base-path}/wrapper/*.go", "${base-path}/wrapper/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/mcsteward/mcsteward/cmd}
            - {pkg: github.com/mcsteward/mcsteward/app}
            - {pkg: github.com/mcsteward/mcsteward/web}
            - {pkg: github.com/mcsteward/mcsteward/mcp}
            - {pkg: github.com/mcsteward/mcsteward/admin}
            - {pkg: github.com/mcsteward/mcsteward/systemd}
            - {pkg: github.com/mcsteward/mcsteward/sandbox}
        floor-sandbox:
          files: ["${base-path}/sandbox/*.go", "${base-path}/sandbox/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/mcsteward/mcsteward/cmd}
            - {pkg: github.com/mcsteward/mcsteward/app}
            - {pkg: github.com/mcsteward/mcsteward/web}
            - {pkg: github.com/mcsteward/mcsteward/mcp}
            - {pkg: github.com/mcsteward/mcsteward/admin}
            - {pkg: github.com/mcsteward/mcsteward/systemd}
            - {pkg: github.com/mcsteward/mcsteward/wrapper}
        floor-botkit:
          files: ["${base-path}/botkit/*.go", "${base-path}/botkit/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/mcsteward/mcsteward/cmd}
            - {pkg: github.com/mcsteward/mcsteward/app}
            - {pkg: github.com/mcsteward/mcsteward/web}
            - {pkg: github.com/mcsteward/mcsteward/mcp}
            - {pkg: github.com/mcsteward/mcsteward/admin}
            - {pkg: github.com/mcsteward/mcsteward/systemd}
            - {pkg: github.com/mcsteward/mcsteward/wrapper}
            - {pkg: github.com/mcsteward/mcsteward/sandbox}
            - {pkg: github.com/mcsteward/mcsteward/certs}
        floor-certs:
          files: ["${base-path}/certs/*.go", "${base-path}/certs/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/mcsteward/mcsteward/cmd}
            - {pkg: github.com/mcsteward/mcsteward/app}
            - {pkg: github.com/mcsteward/mcsteward/web}
            - {pkg: github.com/mcsteward/mcsteward/mcp}
            - {pkg: github.com/mcsteward/mcsteward/admin}
            - {pkg: github.com/mcsteward/mcsteward/systemd}
            - {pkg: github.com/mcsteward/mcsteward/wrapper}
            - {pkg: github.com/mcsteward/mcsteward/sandbox}
            - {pkg: github.com/mcsteward/mcsteward/botkit}
        floor-internal:
          files: ["${base-path}/internal/*.go", "${base-path}/internal/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/mcsteward/mcsteward/cmd}
            - {pkg: github.com/mcsteward/mcsteward/app}
            - {pkg: github.com/mcsteward/mcsteward/web}
            - {pkg: github.com/mcsteward/mcsteward/mcp}
            - {pkg: github.com/mcsteward/mcsteward/admin}
            - {pkg: github.com/mcsteward/mcsteward/systemd}
            - {pkg: github.com/mcsteward/mcsteward/wrapper}
            - {pkg: github.com/mcsteward/mcsteward/sandbox}
            - {pkg: github.com/mcsteward/mcsteward/botkit}
            - {pkg: github.com/mcsteward/mcsteward/certs}
        test-kits-are-for-tests:
          files: ["$all", "!${base-path}/test/**", "!$test"]
          deny:
            - {pkg: github.com/mcsteward/mcsteward/test}
        dispatch-knows-no-transport:
          files: ["**/mcp/dispatch/*.go", "**/mcp/approval/*.go", "**/mcp/tool/*.go", "**/mcp/access/*.go", "**/mcp/catalog/**", "!$test"]
          deny:
            - {pkg: github.com/modelcontextprotocol/go-sdk}
            - {pkg: net/http}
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
