version: 2
project_name: provd

builds:
  - main: ./cmd/provd
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - examples/*.jsonl
      - examples/outputs/*
      - src: cmd/provd/completion/*
        dst: completion
        strip_parent: true

nfpms:
  - formats: [deb]
    maintainer: The provd project
    description: Traces model outputs to the documents they derive from
    license: Apache-2.0
    section: database
    dependencies: [adduser, ca-certificates]
    contents:
      - { src: packaging/provd.service, dst: /usr/lib/systemd/system/provd.service }
      - { src: packaging/provd.env, dst: /etc/default/provd, type: config|noreplace, file_info: { mode: 0600 } }
      - { src: cmd/provd/completion/provd.bash, dst: /usr/share/bash-completion/completions/provd }
      - { src: cmd/provd/completion/provd.zsh, dst: /usr/share/zsh/vendor-completions/_provd }
      - { src: cmd/provd/completion/provd.fish, dst: /usr/share/fish/vendor_completions.d/provd.fish }
      - { src: LICENSE, dst: /usr/share/doc/provd/copyright }
      - { src: README.md, dst: /usr/share/doc/provd/README.md }
      - { src: CHANGELOG.md, dst: /usr/share/doc/provd/CHANGELOG.md }
      - { src: docs/, dst: /usr/share/doc/provd/docs }
      - { src: examples/*.jsonl, dst: /usr/share/doc/provd/examples/ }
      - { src: examples/outputs/, dst: /usr/share/doc/provd/examples/outputs }
    scripts:
      postinstall: packaging/postinstall.sh
      preremove: packaging/preremove.sh

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
