package apptest

import (
	"html"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"
)

// A Visitor sends requests and keeps cookies, as a browser does. It is safe for concurrent use.
type Visitor struct {
	// Client sends the requests. It follows no redirect: see [Response.Follow].
	Client *http.Client

	t      testing.TB
	origin string
}

// NewVisitor returns a visitor to a site that is served elsewhere, such as by a router that it is
// mounted in. origin is like "http://127.0.0.1:3000", and a nil transport is the default one.
func NewVisitor(t testing.TB, origin string, transport http.RoundTripper) *Visitor {
	jar, _ := cookiejar.New(nil) // it has no failure
	return &Visitor{t: t, origin: origin, Client: &http.Client{
		Transport: transport, Jar: jar,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Get asks for a path or a whole URL. Headers are pairs of name and value.
func (v *Visitor) Get(path string, headers ...string) Response {
	v.t.Helper()
	return v.Do(http.MethodGet, path, "", headers...)
}

// Post sends a form.
func (v *Visitor) Post(path string, fields url.Values, headers ...string) Response {
	v.t.Helper()
	return v.Do(http.MethodPost, path, fields.Encode(), slices.Concat(headers, []string{"Content-Type", "application/x-www-form-urlencoded"})...)
}

// A File is what a visitor has chosen in an <input type="file">.
type File struct {
	Field   string // the name of the input
	Name    string
	Content []byte
}

// Upload sends a form with files.
func (v *Visitor) Upload(path string, fields url.Values, files ...File) Response {
	v.t.Helper()
	var body strings.Builder
	form := multipart.NewWriter(&body) // none of its writes can fail
	for name, values := range fields {
		for _, value := range values {
			_ = form.WriteField(name, value)
		}
	}
	for _, file := range files {
		part, _ := form.CreateFormFile(file.Field, file.Name)
		_, _ = part.Write(file.Content)
	}
	_ = form.Close()
	return v.Do(http.MethodPost, path, body.String(), "Content-Type", form.FormDataContentType())
}

// Do sends any request. If that cannot be done, the test fails and the response has status 0.
func (v *Visitor) Do(method, path, body string, headers ...string) Response {
	v.t.Helper()
	if strings.HasPrefix(path, "/") {
		path = v.origin + path
	}
	response, err := v.send(method, path, body, headers)
	if err != nil {
		v.t.Error(err)
	}
	response.URL, response.visitor = path, v
	return response
}

func (v *Visitor) send(method, address, body string, headers []string) (Response, error) {
	request, err := http.NewRequest(method, address, strings.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	for pair := range slices.Chunk(headers, 2) {
		if strings.EqualFold(pair[0], "Host") {
			request.Host = pair[1]
		} else {
			request.Header.Add(pair[0], pair[1])
		}
	}
	response, err := v.Client.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return Response{Status: response.StatusCode, Header: response.Header, Body: string(text)}, err
}

// A Response is an answer with its body read.
type Response struct {
	Status int
	Header http.Header
	Body   string
	URL    string // that was asked for

	visitor *Visitor
}

// Expect fails the test unless the response has the status, and each text in its body.
func (r Response) Expect(status int, texts ...string) Response {
	t := r.visitor.t
	t.Helper()
	if r.Status != status {
		t.Errorf("%s: status %d, want %d\n%.600s", r.URL, r.Status, status, r.Body)
	}
	for _, text := range texts {
		switch {
		case strings.Contains(r.Body, text):
		case strings.Contains(r.Decoded().Body, text):
			t.Errorf("%s: the body has %q only with entities or invisible marks in it: use Decoded().Expect", r.URL, text)
		default:
			t.Errorf("%s: the body lacks %q\n%.2000s", r.URL, text, r.Body)
		}
	}
	return r
}

var withoutIsolates = strings.NewReplacer("\u2066", "", "\u2067", "", "\u2068", "", "\u2069", "")

// Decoded returns the response with its text as a visitor reads it: entities such as &#39; are decoded,
// and the invisible marks around values in right-to-left text are removed. Tags stay.
func (r Response) Decoded() Response {
	r.Body = withoutIsolates.Replace(html.UnescapeString(r.Body))
	return r
}

// Follow gets the page that a redirect leads to, through any further ones. Another response is returned as it is.
func (r Response) Follow() Response {
	t := r.visitor.t
	t.Helper()
	for range 10 {
		location := r.Header.Get("Location")
		if r.Status/100 != 3 || location == "" {
			return r
		}
		from, _ := url.Parse(r.URL) // it has been sent
		to, err := from.Parse(location)
		if err != nil {
			t.Error(err)
			return r
		}
		r = r.visitor.Get(to.String())
	}
	t.Errorf("%s keeps redirecting", r.URL)
	return r
}
