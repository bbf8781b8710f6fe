# mcsteward's settings for this server. Apply changes with: mcsteward reload
# docs/configuration.md describes every key. Keep this file private: it holds the tokens.

# Where the MCP endpoint listens. 0.0.0.0 opens it to the network.
bindAddress: 127.0.0.1
port: 8765
mcpPath: /mcp

# The https address under which the internet reaches the endpoint, as through a
# tunnel. Setting it turns on OAuth, which ChatGPT and claude.ai need.
publicUrl: ""

ssl:
  # mcsteward makes its own CA (ca.pem) and certificate. To use another, set
  # certFile and keyFile, or acmeDomain.
  enabled: true
  # Host names and addresses that the certificate needs beside localhost.
  extraNames: []

# Each profile is a token and what it may do. The presets are observer, admin,
# player, companion and owner; "tools" adds, tunes or (with false) removes tools.
access:
  owner:
    token: "NEW_TOKEN"
    preset: owner
  # admin can ban, build and change many settings unasked, so give it only to someone whom you would make an operator.
  admin:
    token: "NEW_TOKEN"
    preset: admin
  player:
    token: "NEW_TOKEN"
    preset: player
  # moderator:
  #   token: ""  # filled in by: mcsteward token new moderator
  #   tools:
  #     server_logs: {maxLogLines: 200, maxLogBytes: 20000}
  #     server_command: {commandWhitelist: [list, say, "whitelist add"]}
  #     players_list: true

server:
  # After which exits the server is started again: on-crash, always or never.
  restart: on-crash
  # Restart a server that has been frozen for this long. 0 never does.
  hangTimeout: 5m
  # memory: 4G
  # Stop the server when nobody has played for this long, and wake it at a login.
  # sleepAfter: 30m

backups:
  # The time between scheduled backups. Each adds only what has changed. 0 makes none.
  every: 1h
  # At least this many of the latest are kept; older ones thin out by age.
  keep: 7
  # What to leave out besides logs, caches and map tiles, such as [plugins/Foo/cache]
  exclude: []
  # An encrypted copy off this machine; see docs/remote-backups.md.
  # remote: {url: "s3://bucket/prefix"}  # or sftp://user@host/path

# Where to send word of crashes, freezes, failed backups and requests for approval.
# The formats are discord, slack, ntfy and json. To try it: mcsteward check --notify
# notify:
#   - {url: "https://discord.com/api/webhooks/ID/TOKEN", format: discord}

# Tool calls at set times. They run as you, with no need for approval.
# schedule:
#   - {name: nightly, at: "0 4 * * *", tool: server_control, args: {action: restart, warn: 5m}}

bots:
  # Admit our own bots to an online-mode server. Everyone else is checked as before.
  vouch: false
  # Where everyone else is checked; empty means Mojang.
  sessionServer: ""
  # Players who may say "Steward, stop", "come", "follow" and "stay", by name or UUID.
  obey: []
  # Boxes in which no bot digs, places, pours or opens anything, such as
  # [{name: spawn, from: [-50, -64, -50], to: [50, 319, 50]}]
  protectedAreas: []
