version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nolintlint, unconvert, usestdlibvars]
  settings:
    depguard:
      rules:
        cache:
          files: ["**/cache/*.go", "!**/examples/**", "!$test"]
          deny:
            - { pkg: github.com/gofiber, desc: cache knows nothing of Fiber }
            - { pkg: github.com/weir/weir/i18n, desc: imports run one way }
            - { pkg: github.com/weir/weir/render, desc: imports run one way }
        limiter:
          files: ["**/render/*.go", "!$test"]
          deny:
            - { pkg: github.com/redis, desc: the limiter works without Redis }
            - { pkg: github.com/weir/weir/cache, desc: the limiter works alone }
            - { pkg: github.com/weir/weir/i18n, desc: the limiter works alone }
        translations:
          files: ["**/i18n/**", "!$test"]
          deny:
            - { pkg: github.com/weir/weir/render, desc: imports run one way }
        parts:
          files: ["**/cache/**", "**/i18n/**", "**/render/**", "!**/examples/**", "!$test"]
          deny:
            - { pkg: github.com/weir/weir/app, desc: imports run one way }
            - { pkg: database/sql, desc: the parts work without SQL }
            - { pkg: github.com/riverqueue, desc: the parts work without River }
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
