package admin

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"unicode"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/internal/admin/access"
	"github.com/weir/weir/internal/admin/drafts"
)

// A problem is an error as RFC 9457 has it. Its Detail is safe to show.
type problem struct {
	Title    string             `json:"title"`
	Status   int                `json:"status"`
	Detail   string             `json:"detail"`
	Problems []message.Problem  `json:"problems,omitempty"`
	Report   *i18n.ImportReport `json:"report,omitempty"`
}

func (p *problem) Error() string { return p.Detail }

func refuse(status int, format string, args ...any) *problem {
	return &problem{Title: http.StatusText(status), Status: status, Detail: fmt.Sprintf(format, args...)}
}

// statuses lists the errors that are the caller's doing.
var statuses = []struct {
	err    error
	status int
}{
	{i18n.ErrStale, http.StatusPreconditionFailed},
	{drafts.ErrStale, http.StatusPreconditionFailed},
	{i18n.ErrBadLocale, http.StatusUnprocessableEntity},
	{i18n.ErrLocaleExists, http.StatusConflict},
	{i18n.ErrUnknownLocale, http.StatusUnprocessableEntity},
	{i18n.ErrBadFile, http.StatusUnprocessableEntity},
	{i18n.ErrUnknownKey, http.StatusNotFound},
	{i18n.ErrUnknownRevision, http.StatusNotFound},
	{i18n.ErrReadOnly, http.StatusConflict},
	{store.ErrText, http.StatusUnprocessableEntity},
	{access.ErrInvalid, http.StatusUnprocessableEntity},
	{access.ErrExists, http.StatusConflict},
	{access.ErrNotFound, http.StatusNotFound},
	{jobs.ErrNotFound, http.StatusNotFound},
}

// explain returns what the caller may know about err, or nil if the failure is ours.
func explain(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if invalid, ok := errors.AsType[*i18n.InvalidError](err); ok {
		p := refuse(http.StatusUnprocessableEntity, "The text for %.80q in %.80s is not valid: %s.", invalid.Key, invalid.Locale, invalid.Reason())
		p.Problems = invalid.Problems
		return p
	}
	if fromFiber, ok := errors.AsType[*fiber.Error](err); ok {
		if fromFiber.Code == http.StatusRequestEntityTooLarge {
			return refuse(fromFiber.Code, "A body may have %d MB, or %d MB in an import with a valid token.", maxBody>>20, maxImport>>20)
		}
		return refuse(fromFiber.Code, "%s", fromFiber.Message)
	}
	for _, known := range statuses {
		if errors.Is(err, known.err) {
			return refuse(known.status, "%s", sentence(err, known.err))
		}
	}
	return nil
}

var packagePrefix = regexp.MustCompile(`^(i18n|store|jobs): `)

// sentence words an error for people: from its known cause on, without the calls and packages that it came through.
func sentence(err, cause error) string {
	text := err.Error()
	letters := []rune(packagePrefix.ReplaceAllString(text[max(strings.Index(text, cause.Error()), 0):], ""))
	letters[0] = unicode.ToUpper(letters[0])
	return strings.TrimSuffix(string(letters), ".") + "."
}

func (s *server) sendProblem(c *fiber.Ctx, err error) error {
	p := explain(err)
	if p == nil {
		s.Logger.Error("admin request failed", "method", c.Method(), "path", c.Path(), "error", err)
		p = refuse(http.StatusServiceUnavailable, "The request could not be completed. The server's log has the cause.")
	}
	if p.Status == http.StatusUnauthorized {
		c.Set(fiber.HeaderWWWAuthenticate, `Bearer realm="weir"`)
	}
	return c.Status(p.Status).JSON(p, "application/problem+json")
}
