version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nolintlint, unconvert, usestdlibvars]
  settings:
    # The floors of docs/architecture.md, from the top. A name that ends in $ leaves out its subpackages.
    depguard:
      rules:
        framework:
          list-mode: lax
          files: ["${base-path}/app/*.go", "${base-path}/app/apptest/*.go", "!$test"]
          deny:
            - { pkg: github.com/weir/weir/cmd, desc: &up imports run downwards }
            - { pkg: github.com/weir/weir/examples, desc: *up }
        site-and-services:
          list-mode: lax
          files:
            - "${base-path}/app/{jobs,store,throttle}/**"
            - "${base-path}/internal/**"
            - "!${base-path}/internal/testenv/**"
            - "!$test"
          deny:
            - { pkg: github.com/weir/weir/app$, desc: *up }
            - { pkg: github.com/weir/weir/app/apptest, desc: *up }
            - { pkg: github.com/weir/weir/cmd, desc: *up }
            - { pkg: github.com/weir/weir/examples, desc: *up }
        services:
          list-mode: lax
          files: ["${base-path}/app/{jobs,store,throttle}/**", "${base-path}/internal/{web,database}/**", "!$test"]
          deny:
            - { pkg: github.com/weir/weir/internal/devmode, desc: *up }
            - { pkg: github.com/weir/weir/internal/admin, desc: *up }
            - { pkg: github.com/weir/weir/internal/release, desc: *up }
        views:
          list-mode: lax
          files: ["${base-path}/render/view/**", "!$test"]
          allow:
            - github.com/weir/weir/render/view
            - github.com/weir/weir/i18n
            - github.com/weir/weir/internal/metrics
          deny: &alone
            - { pkg: github.com/weir/weir, desc: *up }
            - { pkg: database/sql, desc: the parts work without SQL }
            - { pkg: github.com/riverqueue, desc: the parts work without River }
        translations:
          list-mode: lax
          files: ["${base-path}/i18n/**", "!$test"]
          allow:
            - github.com/weir/weir/i18n
            - github.com/weir/weir/cache
            - github.com/weir/weir/internal/eventlog
            - github.com/weir/weir/internal/provenance
          deny: *alone
        limiter:
          list-mode: lax
          files: ["${base-path}/render/*.go", "${base-path}/internal/admission/**", "!$test"]
          allow:
            - github.com/weir/weir/internal/admission
            - github.com/weir/weir/internal/metrics
          deny:
            - { pkg: github.com/weir/weir, desc: the limiter works alone }
            - { pkg: github.com/redis, desc: the limiter works without Redis }
            - { pkg: database/sql, desc: the limiter works without SQL }
        ground:
          list-mode: lax
          files: ["${base-path}/cache/**", "${base-path}/internal/{eventlog,metrics,provenance}/**", "!$test"]
          allow: [github.com/weir/weir/cache, github.com/weir/weir/internal/metrics]
          deny:
            - { pkg: github.com/weir/weir, desc: *up }
            - { pkg: github.com/gofiber, desc: the lowest floor knows nothing of Fiber }
            - { pkg: database/sql, desc: the parts work without SQL }
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
