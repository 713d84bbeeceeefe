package rig

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/bigsite"
	"github.com/weir/weir/internal/testenv"
)

// ReferencePath is the demo's reference page in German.
const ReferencePath = "/de/catalogue"

// ErrRefused means that the server was too busy, as it may be when the machine has other work.
var ErrRefused = errors.New("refused with 503")

var client = &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 200, DisableCompression: true}}

// A Server is another process of the benchmark's own binary.
type Server struct {
	Origin, admin string
	questions     io.Writer
	answers       *json.Decoder
}

// Start runs a server until t ends.
func Start(t testing.TB, s Setup) *Server {
	cmd := exec.Command(Must(os.Executable()), serveArgument, string(Must(json.Marshal(s))))
	cmd.Stderr = os.Stderr
	questions, answers := Must(cmd.StdinPipe()), Must(cmd.StdoutPipe())
	Check(cmd.Start())
	t.Cleanup(func() {
		_ = questions.Close()
		_ = cmd.Wait()
	})
	process := &Server{questions: questions, answers: json.NewDecoder(answers)}
	first := process.Status()
	process.Origin, process.admin = "http://"+first.Addr, "http://"+first.AdminAddr
	return process
}

// Status returns the server's counters.
func (s *Server) Status() Status { return s.ask("") }

// Memory is Status after a garbage collection, with the figures for memory.
func (s *Server) Memory() Status { return s.ask(askMemory) }

func (s *Server) ask(question string) (now Status) {
	Must(fmt.Fprintln(s.questions, question))
	Check(s.answers.Decode(&now))
	return now
}

// Get returns a page.
func (s *Server) Get(path string) (string, error) {
	return Send(client, Must(http.NewRequest(http.MethodGet, s.Origin+path, nil)))
}

// Timed returns how long the reference page takes.
func (s *Server) Timed() (time.Duration, error) {
	start := time.Now()
	_, err := s.Get(ReferencePath)
	return time.Since(start), err
}

// Call makes a request of the admin API.
func (s *Server) Call(method, path, body string) {
	request := Must(http.NewRequest(method, s.admin+path, strings.NewReader(body)))
	request.Header = http.Header{"Authorization": {"Bearer " + adminToken}, "Content-Type": {"application/json"}}
	Must(Send(client, request))
}

// Edit saves a message.
func (s *Server) Edit(locale, key, text string) {
	s.Call(http.MethodPut, "/api/messages", fmt.Sprintf(`{"locale":%q,"key":%q,"message":%q}`, locale, key, text))
}

// Send returns the body of a successful response.
func Send(client *http.Client, request *http.Request) (string, error) {
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode == http.StatusServiceUnavailable {
		err = fmt.Errorf("%s %s: %w", request.Method, request.URL.Path, ErrRefused)
	} else if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s", request.Method, request.URL.Path, response.Status)
	}
	return string(body), err
}

// BigName describes the generated site.
var BigName = fmt.Sprintf("%d locales, %d messages, %d views", len(bigsite.Locales), BigMessages, bigViews)

// Pair starts two servers on one Redis and one SQLite database. On the generated site, b has served every page.
func Pair(t testing.TB, big bool) (a, b *Server) {
	config := Setup{Big: big, Redis: testenv.Redis(t).URL, DataDir: t.TempDir()}
	a, b = Start(t, config), Start(t, config)
	if big {
		for i := range len(bigsite.Locales) * bigViews {
			Must(b.Get(BigPath(i)))
		}
	}
	return a, b
}

// BigPath runs through every page of the generated site, and then starts again.
func BigPath(i int) string {
	return fmt.Sprintf("/%s/p%d", bigsite.Locales[i%len(bigsite.Locales)], i/len(bigsite.Locales)%bigViews)
}
