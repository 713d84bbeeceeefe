openapi: 3.1.0
info:
  title: Weir admin API
  version: "1"
  description: x-roles lists the roles that may call an operation. An editor or a translator changes only its own locales.
  license: { name: MIT, identifier: MIT }
security: [{ bearer: [] }, { session: [] }]

paths:
  /api/openapi.json:
    get:
      operationId: describe
      summary: This description
      security: []
      responses:
        "200": { description: An OpenAPI document }

  /api/session:
    get:
      operationId: getSession
      summary: Who the cookie belongs to
      security: []
      responses:
        "200": { $ref: "#/components/responses/Session" }
        default: &problem { $ref: "#/components/responses/Problem" }
    post:
      operationId: signIn
      summary: Exchange a token for a session cookie
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [token], properties: { token: &string { type: string } } }
      responses:
        "200": { $ref: "#/components/responses/Session" }
        "401": *problem
        "429": *problem
    delete:
      operationId: signOut
      summary: End the cookie's session on every server
      security: []
      responses:
        "204": &done { description: Done }
        default: *problem

  /api/locales:
    get:
      operationId: listLocales
      summary: The locales, the default first, with coverage and plural forms
      x-roles: &translators [admin, editor, translator]
      responses:
        "200":
          description: The locales
          content:
            application/json:
              schema:
                type: object
                properties:
                  locales: { type: array, items: { $ref: "#/components/schemas/Locale" } }
                  machine: { type: boolean, description: Whether machine translation is configured }
        default: *problem
    post:
      operationId: addLocale
      summary: Add an unpublished language on every server
      x-roles: &admins [admin]
      requestBody: &oneLocale
        required: true
        content: { application/json: { schema: { type: object, required: [locale], properties: { locale: *string } } } }
      responses:
        "201": &localeAnswer
          description: The locale as it is now
          content: { application/json: { schema: { $ref: "#/components/schemas/Locale" } } }
        "409": *problem
        "422": *problem
        default: *problem

  /api/locales/{locale}:
    patch:
      operationId: publishLocale
      summary: Offer a language to visitors on every server, or take it back
      x-roles: *admins
      parameters: [{ name: locale, in: path, required: true, schema: *string }]
      requestBody:
        required: true
        content: { application/json: { schema: { type: object, required: [published], properties: { published: &boolean { type: boolean } } } } }
      responses:
        "200": *localeAnswer
        "404": *problem
        "422": *problem
        default: *problem

  /api/messages:
    get:
      operationId: listMessages
      summary: List and search messages
      x-roles: *translators
      parameters:
        - &locale { name: locale, in: query, schema: *string }
        - &context { name: context, in: query, schema: *string }
        - &key { name: key, in: query, description: The exact key, schema: *string }
        - &search { name: search, in: query, description: "Text to find in key, source, translation or draft", schema: *string }
        - { name: status, in: query, schema: { $ref: "#/components/schemas/Status" } }
        - &offset { name: offset, in: query, schema: &integer { type: integer } }
        - &limit { name: limit, in: query, schema: { type: integer, default: 100, maximum: 1000 } }
      responses: &listing
        "200":
          description: One page. When a key selects one message, ETag is its version.
          content:
            application/json:
              schema:
                type: object
                properties:
                  messages: { type: array, items: { $ref: "#/components/schemas/Message" } }
                  total: *integer
        default: *problem
    put:
      operationId: saveMessage
      summary: Save an edit, or for a translator a draft. Saving what is there already changes nothing
      x-roles: *translators
      parameters:
        - &ifMatch { name: If-Match, in: header, description: The message's version in quotes, schema: *string }
      requestBody: &draft
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Draft" } } }
      responses: &changed
        "200":
          description: The message as it is now
          content: { application/json: { schema: { $ref: "#/components/schemas/Message" } } }
        "412": *problem
        "422": *problem
        default: *problem
    delete:
      operationId: revertMessage
      summary: Return to the file's text
      x-roles: &editors [admin, editor]
      parameters:
        - &requiredLocale { name: locale, in: query, required: true, schema: *string }
        - &requiredKey { name: key, in: query, required: true, schema: *string }
        - *context
        - *ifMatch
      responses: *changed

  /api/messages/check:
    post:
      operationId: checkMessage
      summary: Validate and preview a message without saving it
      x-roles: *translators
      requestBody: *draft
      responses:
        "200":
          description: The verdict, also for an invalid message
          content:
            application/json:
              schema:
                type: object
                properties:
                  valid: *boolean
                  problems: &faults { type: array, items: { $ref: "#/components/schemas/Fault" } }
                  previews: { type: array, items: { type: object, properties: { label: *string, text: *string } } }
        default: *problem

  /api/messages/context:
    get:
      operationId: getContext
      summary: The pages that show a message, and translations of the same source text
      x-roles: *translators
      parameters: [*requiredLocale, *requiredKey, *context]
      responses:
        "200":
          description: A few of each
          content:
            application/json:
              schema:
                type: object
                properties:
                  pages: &strings { type: array, items: *string }
                  same_source: { type: array, items: { $ref: "#/components/schemas/Message" } }
        default: *problem

  /api/drafts:
    get:
      operationId: listDrafts
      summary: The messages whose drafts wait for review, or were returned
      x-roles: *translators
      parameters:
        - *locale
        - { name: status, in: query, schema: { enum: [draft, returned], default: draft } }
        - *search
        - *offset
        - *limit
      responses: *listing
    put:
      operationId: saveDraft
      summary: Save a draft, which visitors do not see
      x-roles: *translators
      parameters: [*ifMatch]
      requestBody: *draft
      responses: *changed
    delete:
      operationId: deleteDraft
      summary: Delete a message's draft
      x-roles: *translators
      parameters: [*requiredLocale, *requiredKey, *context, { name: draft_version, in: query, schema: *integer }]
      responses: *changed

  /api/drafts/approve:
    post:
      operationId: approveDrafts
      summary: Publish drafts together, all or none
      x-roles: *editors
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Selection" } } }
      responses: &decided
        "200":
          description: What was decided
          content: { application/json: { schema: { $ref: "#/components/schemas/Decision" } } }
        "412": *problem
        "422": *problem
        default: *problem

  /api/drafts/return:
    post:
      operationId: returnDrafts
      summary: Send drafts back to their authors
      x-roles: *editors
      requestBody:
        required: true
        content:
          application/json:
            schema: { allOf: [{ $ref: "#/components/schemas/Selection" }, { properties: { comment: { type: string, maxLength: 2000 } } }] }
      responses: *decided

  /api/machine/suggest:
    post:
      operationId: suggest
      summary: Ask the configured model for one translation, and store nothing
      x-roles: *translators
      requestBody:
        required: true
        content: { application/json: { schema: { type: object, required: [locale, key], properties: { locale: *string, context: *string, key: *string } } } }
      responses:
        "200":
          description: A valid text, with its warnings
          content:
            application/json:
              schema: { type: object, properties: { message: *string, machine: { const: true }, problems: *faults } }
        "409": *problem
        "502": *problem
        default: *problem

  /api/machine/drafts:
    post:
      operationId: startMachine
      summary: Have the model draft every message that has neither a translation nor a draft
      x-roles: *editors
      requestBody: *oneLocale
      responses:
        "202": *localeAnswer
        "409": *problem
        default: *problem
    delete:
      operationId: stopMachine
      summary: Stop a locale's run, and keep its drafts
      x-roles: *editors
      parameters: [*requiredLocale]
      responses:
        "200": *localeAnswer
        default: *problem

  /api/history:
    get:
      operationId: listHistory
      summary: The ordered log of edits
      x-roles: *translators
      parameters:
        - { name: after, in: query, description: Only later revisions, schema: *integer }
        - { name: before, in: query, description: Only earlier revisions, schema: *integer }
        - { name: order, in: query, schema: { enum: [oldest, newest], default: oldest } }
        - { name: files, in: query, description: Add the file's text to first edits and reverts, schema: *boolean }
        - { name: all, in: query, description: Include invalidations and purges, schema: *boolean }
        - *locale
        - *context
        - *key
        - *limit
      responses:
        "200":
          description: The events
          content:
            application/json:
              schema: { type: object, properties: { events: { type: array, items: { $ref: "#/components/schemas/Event" } } } }
        default: *problem

  /api/history/{revision}/undo:
    post:
      operationId: undo
      summary: Put back what an edit replaced, unless the message has changed to something else since
      x-roles: *editors
      parameters: [{ name: revision, in: path, required: true, schema: *integer }]
      responses: *changed

  /api/export:
    get:
      operationId: exportLocale
      summary: Download a locale
      x-roles: *translators
      parameters:
        - *requiredLocale
        - { name: format, in: query, schema: { enum: [json, xlsx, po, xliff, csv], default: json } }
        - { name: plain, in: query, description: Leave out the record that a later import needs, schema: *boolean }
        - { name: edited, in: query, description: Only messages with an edit, schema: *boolean }
      responses:
        "200": { description: The file }
        default: *problem

  /api/import:
    post:
      operationId: importLocale
      summary: Save the messages that a translator changed as edits, all or none
      x-roles: *translators
      parameters:
        - *locale
        - { name: format, in: query, description: "Default: by name, or json", schema: { enum: [json, xlsx, po, xliff, csv, tsv, txt, arb, yaml, yml, toml] } }
        - { name: name, in: query, description: "The file's name, which can tell its format, locale and namespace", schema: *string }
        - { name: accept, in: query, description: The id of a conflict that the file wins; may be repeated, schema: *string }
        - { name: preview, in: query, description: "The preview of a dry run: fail unless the import does just what that showed", schema: *string }
        - { name: dry_run, in: query, schema: *boolean }
        - { name: overwrite, in: query, description: Let the file win every conflict, schema: *boolean }
      requestBody:
        required: true
        content:
          application/octet-stream: {}
          multipart/form-data: { schema: { type: object, properties: { file: { type: string, format: binary }, accept: { type: string, description: A JSON list of ids } } } }
      responses:
        "200":
          description: What changed, or would
          content: { application/json: { schema: { $ref: "#/components/schemas/ImportReport" } } }
        "412": *problem
        "422": *problem
        default: *problem

  /api/pages:
    get:
      operationId: listPages
      summary: The paths of a locale's pages
      x-roles: *translators
      parameters: [*locale]
      responses:
        "200":
          description: The paths
          content:
            application/json:
              schema: { type: object, properties: { pages: *strings, not_found: { type: string, description: A path that previews the 404 page } } }
        default: *problem

  /api/preview:
    get:
      operationId: previewPage
      summary: A page with its messages marked, for editing in place
      x-roles: *translators
      parameters:
        - { name: path, in: query, schema: *string }
        - { name: locale, in: query, description: "Show the page in this locale, published or not", schema: *string }
        - { name: drafts, in: query, description: "Show the locale's drafts in place", schema: *boolean }
      responses:
        "200": { description: "The page, sandboxed", content: { text/html: {} } }
        default: *problem

  /api/servers:
    get:
      operationId: listServers
      summary: The servers and the revision that each has reached
      x-roles: [admin, editor, translator, metrics]
      responses:
        "200":
          description: This server's revision, and every server's
          content:
            application/json:
              schema:
                type: object
                properties:
                  revision: *integer
                  servers: { type: array, items: { $ref: "#/components/schemas/Server" } }
        default: *problem

  /api/stats:
    get:
      operationId: getStats
      summary: This server's numbers
      x-roles: &watchers [admin, metrics]
      responses:
        "200":
          description: Counters since the start, and gauges
          content: { application/json: { schema: { $ref: "#/components/schemas/Stats" } } }
        default: *problem

  /metrics:
    get:
      operationId: getMetrics
      summary: The same numbers for Prometheus
      x-roles: *watchers
      responses:
        "200": { description: The metrics, content: { text/plain: {} } }
        default: *problem

  /api/invalidate:
    post:
      operationId: invalidate
      summary: Make every server reread files and edits, of one locale or all
      x-roles: *admins
      requestBody:
        content: { application/json: { schema: { type: object, properties: { locale: *string } } } }
      responses:
        "200":
          description: Done here; other servers have followed once they reach this revision. Problems names the messages that were left out, and other faults of the files
          content: { application/json: { schema: { type: object, properties: { revision: *integer, problems: *strings } } } }
        default: *problem

  /api/purge:
    post:
      operationId: purge
      summary: Make every server drop cached pages, by tag, by path or all
      x-roles: *admins
      requestBody:
        content: { application/json: { schema: { type: object, properties: { tags: *strings, paths: *strings } } } }
      responses:
        "200":
          description: Done here; other servers have followed once they reach this revision
          content: { application/json: { schema: { type: object, properties: { revision: *integer } } } }
        default: *problem

  /api/jobs/dead:
    get:
      operationId: listDeadLetters
      summary: Jobs that have used up their attempts
      x-roles: *admins
      parameters:
        - { name: after, in: query, description: Only higher IDs, schema: *integer }
        - *limit
      responses:
        "200":
          description: The dead letters
          content:
            application/json:
              schema: { type: object, properties: { jobs: { type: array, items: { $ref: "#/components/schemas/DeadLetter" } } } }
        default: *problem

  /api/jobs/dead/{id}/retry:
    post:
      operationId: retryDeadLetter
      summary: Run a dead letter again
      x-roles: *admins
      parameters: [&id { name: id, in: path, required: true, schema: *integer }]
      responses: &settled
        "204": *done
        "404": *problem
        default: *problem

  /api/jobs/dead/{id}:
    delete:
      operationId: dropDeadLetter
      summary: Delete a dead letter
      x-roles: *admins
      parameters: [*id]
      responses: *settled

  /api/tokens:
    get:
      operationId: listTokens
      summary: The named tokens, without their secrets
      x-roles: *admins
      responses:
        "200":
          description: The tokens
          content:
            application/json:
              schema: { type: object, properties: { tokens: { type: array, items: { $ref: "#/components/schemas/Token" } } } }
        default: *problem
    post:
      operationId: createToken
      summary: Make a token
      x-roles: *admins
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Token" } } }
      responses:
        "201":
          description: The secret, this once
          content: { application/json: { schema: { type: object, properties: { name: *string, token: *string } } } }
        "409": *problem
        default: *problem
    delete:
      operationId: revokeToken
      summary: Revoke a token and end its sessions
      x-roles: *admins
      parameters: [{ name: name, in: query, required: true, schema: *string }]
      responses: *settled

components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
    session: { type: apiKey, in: cookie, name: weir_session }

  responses:
    Problem:
      description: A refusal
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    Session:
      description: The user, or null
      content:
        application/json:
          schema: { type: object, properties: { user: { oneOf: [{ $ref: "#/components/schemas/Token" }, { type: "null" }] } } }

  schemas:
    Problem:
      type: object
      properties:
        title: *string
        status: *integer
        detail: *string
        problems: *faults
        report: { $ref: "#/components/schemas/ImportReport" }
    Fault:
      type: object
      properties:
        severity: { enum: [error, warning] }
        code: *string
        text: *string
        name: *string
        offset: { type: integer, description: "Characters into the message, or -1" }
    Status: { enum: [missing, edited, outdated, invalid, merged, conflict, draft, returned] }
    Draft:
      type: object
      required: [locale, key, message]
      properties:
        locale: *string
        context: *string
        key: *string
        message: *string
        syntax: { enum: [icu, i18next, go-i18n, rails, gettext, xliff, arb], default: icu }
        draft_version: { type: integer, description: "Of the draft that was seen, or 0. Saving a draft requires it to be current; publishing deletes that draft" }
        machine: { type: boolean, description: Label the draft as written by a machine }
    StoredDraft:
      type: object
      properties:
        message: *string
        author: { type: string, description: "Who wrote it, or asked the machine for it" }
        machine: *boolean
        version: *integer
        time: &time { type: string, format: date-time }
        returned_by: *string
        comment: *string
        stale: { enum: [message, source], description: What has changed since it was written }
        problems: *faults
    Selection:
      type: object
      required: [locale]
      properties:
        locale: *string
        keys: *strings
        context: { type: string, description: The context of the keys }
        drafts:
          type: array
          description: Drafts with the versions that the reviewer has read
          items: { type: object, required: [key], properties: { context: *string, key: *string, version: *integer, draft_version: *integer } }
    Decision:
      type: object
      properties:
        decided: *integer
        no_draft: { type: array, items: *string, description: The keys that had no draft }
        revision: *integer
    MachineRun:
      type: object
      properties:
        running: *boolean
        total: *integer
        drafted: *integer
        skipped: *integer
        error: { type: string, description: "Why it ended early or, while it runs, why it pauses" }
    Message:
      type: object
      properties:
        locale: *string
        context: *string
        key: *string
        message: { type: string, description: This locale's text as ICU; empty if it has none }
        source: { type: string, description: The default locale's text }
        previous_source: { type: string, description: The source that an outdated translation was made for }
        note: { type: string, description: What the files tell translators about the message }
        file: { type: string, description: What this locale's file says }
        statuses: { type: array, items: { $ref: "#/components/schemas/Status" } }
        problem: *string
        source_hash: { type: string, description: Changes when the source does }
        version: { type: integer, description: "The revision of its edit, or 0" }
        author: *string
        time: *time
        draft: { $ref: "#/components/schemas/StoredDraft" }
        warnings: *faults
    Locale:
      type: object
      properties:
        locale: *string
        name: *string
        direction: { enum: [ltr, rtl] }
        editable: *boolean
        published: *boolean
        draft: { type: integer, description: Drafts that wait for review }
        returned: *integer
        machine: { $ref: "#/components/schemas/MachineRun" }
        forms: &forms { type: array, items: { type: object, properties: { form: *string, samples: *strings } } }
        ordinal_forms: *forms
        total: *integer
        translated: *integer
        missing: *integer
        edited: *integer
        outdated: *integer
        invalid: *integer
        merged: *integer
        conflict: *integer
    Event:
      type: object
      properties:
        kind: { enum: [edit, revert, invalidate, purge] }
        revision: *integer
        time: *time
        author: *string
        locale: *string
        context: *string
        key: *string
        syntax: *string
        message: *string
        source_hash: *string
        file_hash: *string
        file: { type: string, description: What the file says now }
        previous: { type: object, description: The edit that this one replaced, properties: { message: *string, revision: *integer } }
        tags: *strings
        paths: *strings
    ImportReport:
      type: object
      properties:
        locale: *string
        applied: *boolean
        preview: *string
        unchanged: *integer
        changes: &differences
          type: array
          items:
            type: object
            properties:
              id: *string
              context: *string
              key: *string
              line: *integer
              current: *string
              imported: *string
              warnings: *faults
              conflict: *boolean
              author: { type: string, description: "Of a conflict: who changed the site's text; absent for a deploy" }
              time: *time
        conflicts: *differences
        skipped:
          type: array
          items: { type: object, properties: { context: *string, key: *string, line: *integer, code: { enum: [unknown-key, empty, fuzzy, untranslated] }, reason: *string } }
        invalid:
          type: array
          items: { type: object, properties: { locale: *string, context: *string, key: *string, line: *integer, problems: *faults } }
    Server:
      type: object
      properties:
        id: *string
        name: *string
        address: *string
        epoch: *string
        revision: *integer
        self: *boolean
        answered: *boolean
        other_database: *boolean
        reload_error: *string
        seen: *time
    Stats:
      type: object
      properties:
        time: *time
        uptime_ns: *integer
        goroutines: *integer
        memory_bytes: *integer
        traffic: &object { type: object }
        lanes:
          type: array
          items:
            type: object
            properties:
              lane: *string
              slots: { type: integer, description: The most slots that are handed out }
              limit: { type: integer, description: The slots handed out now; fewer under overload }
              effort: { type: integer, description: The hashes that a refused visitor is asked for; 0 if passes are off }
              classes:
                type: object
                description: By pass, high, normal and low, and unranked for the requests that started at once
                additionalProperties: { type: object, properties: { started: *integer, refused: *integer } }
            additionalProperties: true
        throttle: *object
        page_cache: *object
        redis: *object
        catalog: *object
        jobs: *object
        database_down: *boolean
    DeadLetter:
      type: object
      properties:
        id: *integer
        name: *string
        queue: *string
        args: { description: The job's arguments }
        attempts: *integer
        error: *string
        created: *time
        died: *time
    Token:
      type: object
      required: [name, role]
      properties:
        name: *string
        role: { enum: [admin, editor, translator, metrics] }
        locales: { type: array, items: *string, description: An editor's or a translator's locales; none means all }
        created: { type: string, format: date-time, readOnly: true }
