package fleet

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/testenv"
)

const adminToken = "the-admin-token-of-the-test-fleet"

var client = &http.Client{Timeout: 45 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 500}}

// Send makes a request and returns the body of its answer, or an error unless that has the wanted status.
func Send(client *http.Client, req *http.Request, want int) ([]byte, error) {
	res, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	if err == nil && res.StatusCode != want {
		err = fmt.Errorf("%s %s: %s: %.200s", req.Method, req.URL.Path, res.Status, body)
	}
	return body, err
}

// Request makes a request for a URL that is known to be well formed.
func Request(method, url, body string) *http.Request {
	req, _ := http.NewRequest(method, url, strings.NewReader(body))
	if body != "" {
		req.Header.Set("Content-Type", "application/json")
	}
	return req
}

// Delivery makes the signed webhook request that sets one German message.
func Delivery(origin, id, key, text string) *http.Request {
	body := fmt.Sprintf(`{"locale":"de","messages":{%q:%q}}`, key, text)
	req := Request(http.MethodPost, origin+"/hooks/messages", body)
	testenv.SignWebhook(req.Header, testenv.WebhookSecret, id, body)
	return req
}

// Deliver sends a [Delivery], and returns nil if it was acknowledged.
func (s *Server) Deliver(id, key, text string) error {
	_, err := Send(client, Delivery("http://"+s.Addr, id, key, text), http.StatusAccepted)
	return err
}

// Ready returns nil if /readyz says so.
func (s *Server) Ready() error {
	_, err := Send(client, Request(http.MethodGet, "http://"+s.Addr+"/readyz", ""), http.StatusOK)
	return err
}

var paragraph = regexp.MustCompile(`<p>(.*)</p>`)

// Page returns the messages that the locale's page shows, in the order of their keys.
func (s *Server) Page(locale string) ([]string, error) {
	body, err := Send(client, Request(http.MethodGet, "http://"+s.Addr+"/"+locale+"/", ""), http.StatusOK)
	var texts []string
	for _, match := range paragraph.FindAllStringSubmatch(string(body), -1) {
		texts = append(texts, match[1])
	}
	if err == nil && len(texts) != Keys {
		err = fmt.Errorf("the page shows %d messages", len(texts))
	}
	return texts, err
}

// Admin calls the admin API and decodes its answer, unless that is nil.
func (s *Server) Admin(method, path, body string, answer any) error {
	req := Request(method, "http://"+s.AdminAddr+path, body)
	req.Header.Set("Authorization", "Bearer "+adminToken)
	text, err := Send(client, req, http.StatusOK)
	if err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(text, answer)
}

// Edit saves a German message, and returns nil if that was acknowledged.
func (s *Server) Edit(key, text string) error {
	return s.Admin(http.MethodPut, "/api/messages", fmt.Sprintf(`{"locale":"de","key":%q,"message":%q}`, key, text), nil)
}

// Stats is the part of /api/stats that the fleet's users look at.
type Stats struct {
	Catalog i18n.Stats
	Jobs    jobs.Stats
	Traffic struct {
		CPUSeconds float64 `json:"cpu_seconds"`
	}
}

// Stats reads /api/stats, and fails the test if it cannot.
func (s *Server) Stats() (stats Stats) {
	s.t.Helper()
	if err := s.Admin(http.MethodGet, "/api/stats", "", &stats); err != nil {
		s.t.Fatal(err)
	}
	return stats
}

// History reads the whole log of edits. It asks again after an error, such as a connection that was just reset gives.
func (s *Server) History() (events []i18n.Event) {
	s.t.Helper()
	for after := int64(0); ; after = events[len(events)-1].Revision {
		var page struct{ Events []i18n.Event }
		testenv.Eventually(s.t, "the history can be read", func() bool {
			return s.Admin(http.MethodGet, fmt.Sprint("/api/history?limit=1000&after=", after), "", &page) == nil
		})
		if events = append(events, page.Events...); len(page.Events) == 0 {
			return events
		}
	}
}

// Peers returns how many servers answer this one's roll call, itself included.
func (s *Server) Peers() (answered int) {
	var roll struct{ Servers []i18n.Server }
	_ = s.Admin(http.MethodGet, "/api/servers", "", &roll) // then nobody answered
	for _, peer := range roll.Servers {
		if peer.Answered {
			answered++
		}
	}
	return answered
}
