version: "2"
run:
  build-tags: [e2e]
  allow-parallel-runners: true
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nolintlint, unconvert, usestdlibvars]
  settings:
    # Imports point downward: each layer may import itself and those after it.
    depguard:
      rules:
        viewer-doctor:
          files: ["**/internal/viewer/**", "**/internal/doctor/**", "!$test"]
          deny: [&cli {pkg: takeover/internal/cli, desc: it is in a higher layer}]
        supervisor:
          files: ["**/internal/supervisor/**", "!$test"]
          deny: [*cli, &viewer {pkg: takeover/internal/viewer, desc: it is in a higher layer}, &doctor {pkg: takeover/internal/doctor, desc: it is in a higher layer}]
        handoff:
          files: ["**/internal/handoff/**", "!$test"]
          deny: [*cli, *viewer, *doctor, &supervisor {pkg: takeover/internal/supervisor, desc: it is in a higher layer}]
        hook:
          files: ["**/internal/hook/**", "!$test"]
          deny: [*cli, *viewer, *doctor, *supervisor, &handoff {pkg: takeover/internal/handoff, desc: it is in a higher layer}]
        workspace:
          files: ["**/internal/workspace/**", "!$test"]
          deny: [*cli, *viewer, *doctor, *supervisor, *handoff, &hook {pkg: takeover/internal/hook, desc: it is in a higher layer}]
        agent:
          files: ["**/internal/agent/**", "!$test"]
          deny: [*cli, *viewer, *doctor, *supervisor, *handoff, *hook, &workspace {pkg: takeover/internal/workspace, desc: it is in a higher layer}]
        search-install:
          files: ["**/internal/search/**", "**/internal/install/**", "!**/installtest/**", "!$test"]
          deny: [*cli, *viewer, *doctor, *supervisor, *handoff, *hook, *workspace, &agent {pkg: takeover/internal/agent, desc: it is in a higher layer}]
        thread:
          files: ["**/internal/thread/**", "!$test"]
          deny: [*cli, *viewer, *doctor, *supervisor, *handoff, *hook, *workspace, *agent, &search {pkg: takeover/internal/search, desc: it is in a higher layer}, &install {pkg: takeover/internal/install, desc: it is in a higher layer}]
        session-events:
          files: ["**/internal/session/**", "**/internal/events/**", "!$test"]
          deny: [*cli, *viewer, *doctor, *supervisor, *handoff, *hook, *workspace, *agent, *search, *install, &thread {pkg: takeover/internal/thread, desc: it is in a higher layer}]
        brief:
          files: ["**/internal/brief/**", "!$test"]
          deny: [*cli, *viewer, *doctor, *supervisor, *handoff, *hook, *workspace, *agent, *search, *install, *thread, &session {pkg: takeover/internal/session, desc: it is in a higher layer}, &events {pkg: takeover/internal/events, desc: it is in a higher layer}]
        conversation-prose:
          files: ["**/internal/conversation/**", "**/internal/prose/**", "!$test"]
          deny: [*cli, *viewer, *doctor, *supervisor, *handoff, *hook, *workspace, *agent, *search, *install, *thread, *session, *events, &brief {pkg: takeover/internal/brief, desc: it is in a higher layer}]
        handover:
          files: ["**/internal/handover/**", "!$test"]
          deny: [*cli, *viewer, *doctor, *supervisor, *handoff, *hook, *workspace, *agent, *search, *install, *thread, *session, *events, *brief, &conversation {pkg: takeover/internal/conversation, desc: it is in a higher layer}, &prose {pkg: takeover/internal/prose, desc: it is in a higher layer}]
        repo-config-rotate:
          files: ["**/internal/repo/**", "**/internal/config/**", "**/internal/rotate/**", "!$test"]
          deny: [*cli, *viewer, *doctor, *supervisor, *handoff, *hook, *workspace, *agent, *search, *install, *thread, *session, *events, *brief, *conversation, *prose, &handover {pkg: takeover/internal/handover, desc: it is in a higher layer}]
        redact-safefile-text-process:
          files: ["**/internal/redact/**", "**/internal/safefile/**", "**/internal/text/**", "**/internal/process/**", "!$test"]
          deny: [*cli, *viewer, *doctor, *supervisor, *handoff, *hook, *workspace, *agent, *search, *install, *thread, *session, *events, *brief, *conversation, *prose, *handover, &repo {pkg: takeover/internal/repo, desc: it is in a higher layer}, &config {pkg: takeover/internal/config, desc: it is in a higher layer}, &rotate {pkg: takeover/internal/rotate, desc: it is in a higher layer}]
        agents-behind-the-seam:
          files: ["**/internal/hook/**", "**/internal/workspace/**", "**/internal/handoff/**", "**/internal/viewer/**", "**/internal/doctor/**", "!$test"]
          deny:
            - {pkg: takeover/internal/agent/claude, desc: use package agents}
            - {pkg: takeover/internal/agent/codex, desc: use package agents}
            - {pkg: takeover/internal/agent/copilot, desc: use package agents}
    misspell:
      ignore-rules: [cancelled, mosquitto]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
