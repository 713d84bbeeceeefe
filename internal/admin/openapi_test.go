package admin

import (
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/internal/admin/access"
	"github.com/weir/weir/internal/admin/machine"
)

type document struct {
	Paths map[string]map[string]struct {
		Roles     []access.Role `json:"x-roles"`
		Security  []json.RawMessage
		Responses map[string]json.RawMessage
	}
	Components struct {
		Schemas   map[string]struct{ Properties map[string]json.RawMessage }
		Responses map[string]json.RawMessage
	}
}

func TestDescriptionMatchesTheRoutes(t *testing.T) {
	f := start(t)
	doc := decode[document](f.as("", "GET /api/openapi.json", "").is(200))
	for _, r := range (&server{Config: f.Config}).routes() {
		path, method := regexp.MustCompile(`:(\w+)`).ReplaceAllString(r.path, "{$1}"), strings.ToLower(r.method)
		operation := doc.Paths[path][method]
		open := operation.Security != nil && len(operation.Security) == 0
		if len(operation.Responses) == 0 || !slices.Equal(operation.Roles, r.audience.roles) || open != (r.audience.roles == nil) {
			t.Errorf("%s %s is for %v, but described as %+v", method, path, r.audience.roles, operation)
		}
		delete(doc.Paths[path], method)
	}
	for path, operations := range doc.Paths {
		for method := range operations {
			t.Errorf("%s %s is described, but is no route", method, path)
		}
	}
}

func TestDescriptionMatchesTheTypes(t *testing.T) {
	served := start(t).as("", "GET /api/openapi.json", "").is(200)
	components := decode[document](served).Components
	for name, value := range map[string]any{
		"Problem": problem{}, "Fault": message.Problem{}, "Message": messageInfo{}, "StoredDraft": draftInfo{}, "Decision": decision{}, "MachineRun": machine.Run{},
		"Locale": localeInfo{},
		"Event":  historyEvent{}, "ImportReport": i18n.ImportReport{}, "Server": i18n.Server{}, "Stats": Stats{},
		"DeadLetter": jobs.DeadLetter{}, "Token": access.Token{},
	} {
		var fields []string
		for _, field := range reflect.VisibleFields(reflect.TypeOf(value)) {
			if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag != "" {
				fields = append(fields, tag)
			}
		}
		slices.Sort(fields)
		if described := slices.Sorted(maps.Keys(components.Schemas[name].Properties)); !slices.Equal(described, fields) {
			t.Errorf("%s has %v, but is described with %v", name, fields, described)
		}
	}
	for _, ref := range regexp.MustCompile(`#/components/\w+/(\w+)`).FindAllStringSubmatch(served.body, -1) {
		if _, found := components.Schemas[ref[1]]; !found && components.Responses[ref[1]] == nil {
			t.Errorf("%s leads nowhere", ref[0])
		}
	}
}
