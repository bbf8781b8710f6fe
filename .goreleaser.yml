version: 2
project_name: mcsteward

before:
  hooks:
    - sh packaging/completions

builds:
  - &build
    id: linux-amd64
    main: ./cmd/mcsteward
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    # Aligning functions to 16 bytes, not 32, saves a quarter of a megabyte.
    ldflags: ["-s -w -funcalign=16 -X github.com/mcsteward/mcsteward/internal/version.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64]
    hooks:
      # -trimpath lets this share the build's cache.
      post: go run -trimpath ./cmd/mcsteward bundle --binary "{{ .Path }}" --release {{ .Version }} --out dist/mcsteward_{{ .Version }}_{{ .Os }}_{{ .Arch }}.mcpb
  - <<: *build
    id: others
    # .ci/packaging has time for one platform only.
    skip: '{{ isEnvSet "MCSTEWARD_ONE_PLATFORM" }}'
    targets: [linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - CREDITS.md
      - README*
      - docs/*
      - {src: packaging/generated/*, dst: completions, strip_parent: true}

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The mcsteward authors
    homepage: https://github.com/mcsteward/mcsteward
    description: |-
      Minecraft server supervisor with an MCP endpoint
      Runs a Minecraft Java server, serves admin tools to AI clients over MCP,
      and plays on that server with in-process bots.
    license: MIT
    section: games
    dependencies: [ca-certificates, passwd]
    suggests: [default-jre]
    contents:
      - {src: systemd/mcsteward.service, dst: /usr/lib/systemd/system/mcsteward.service}
      - {src: packaging/generated/mcsteward.bash, dst: /usr/share/bash-completion/completions/mcsteward}
      - {src: packaging/generated/mcsteward.zsh, dst: /usr/share/zsh/vendor-completions/_mcsteward}
      - {src: packaging/generated/mcsteward.fish, dst: /usr/share/fish/vendor_completions.d/mcsteward.fish}
      - {src: LICENSE, dst: /usr/share/doc/mcsteward/copyright}
    scripts:
      postinstall: packaging/deb/postinst
      preremove: packaging/deb/prerm

checksum:
  name_template: checksums.txt
  extra_files: &bundles [{glob: dist/*.mcpb}]

release:
  extra_files: *bundles
