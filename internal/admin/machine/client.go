package machine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	completionsPath = "/chat/completions"
	// requestTimeout leaves a local model time to load, and ends before the admin's own request does.
	requestTimeout = 50 * time.Second
	maxAnswer      = 1 << 20
)

// Endpoint says which model to ask.
type Endpoint struct {
	// URL is the API's base, such as http://localhost:11434/v1, or its whole path for chat completions.
	URL   string
	Model string
	// Key is sent as a bearer token, unless it is empty.
	Key string
}

// Check says what is wrong with an endpoint. The zero value, which turns the feature off, is fine.
func (e Endpoint) Check() error {
	u, err := url.Parse(e.URL)
	switch {
	case e.URL == "" && e.Model == "":
		return nil
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return errors.New("machine-url must be the address of a chat-completions API, such as http://localhost:11434/v1")
	case e.Model == "":
		return errors.New("machine-model must name the model to ask at machine-url")
	}
	return nil
}

// A Failure says why the model gave no translation. Its text is safe to show.
type Failure struct {
	Text string
	// Temporary means that the same request may succeed later: after Wait, if the endpoint has said.
	Temporary bool
	Wait      time.Duration
	// OfMessage means that other messages may still succeed.
	OfMessage bool
}

func (f *Failure) Error() string { return f.Text }

type turn struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// A redirect would send the texts to an address that nobody configured.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// complete returns the model's answer to a conversation, or a [*Failure].
func (e Endpoint) complete(ctx context.Context, turns ...turn) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := e.request(ctx, turns)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", unreachable(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return "", unreachable(err)
	}
	if response.StatusCode != http.StatusOK {
		return "", e.refusal(response, body)
	}
	return readCompletion(body)
}

// request sets no sampling parameters, since some models refuse any but their defaults.
func (e Endpoint) request(ctx context.Context, turns []turn) (*http.Request, error) {
	body, err := json.Marshal(struct {
		Model    string `json:"model"`
		Messages []turn `json:"messages"`
	}{e.Model, turns})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.URL.Path = strings.TrimSuffix(strings.TrimSuffix(request.URL.Path, "/"), completionsPath) + completionsPath
	request.Header.Set("Content-Type", "application/json")
	if e.Key != "" {
		request.Header.Set("Authorization", "Bearer "+e.Key)
	}
	return request, nil
}

// unreachable leaves out the URL, whose query may hold a secret.
func unreachable(err error) *Failure {
	if outer, ok := errors.AsType[*url.Error](err); ok {
		err = outer.Err
	}
	return &Failure{Text: fmt.Sprintf("The model's server does not answer (%v).", err), Temporary: true}
}

func readCompletion(body []byte) (string, error) {
	var answer struct {
		Choices []struct {
			Message      struct{ Content, Refusal string }
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(body, &answer) != nil || len(answer.Choices) == 0 {
		return "", &Failure{Text: "The answer from machine-url is not a chat completion."}
	}
	switch choice := answer.Choices[0]; {
	case choice.FinishReason == "length":
		return "", &Failure{Text: "The model's answer was cut off.", OfMessage: true}
	case choice.FinishReason == "content_filter" || choice.Message.Refusal != "":
		return "", &Failure{Text: "The model declined to translate this message.", OfMessage: true}
	default:
		return choice.Message.Content, nil
	}
}

// refusal sorts an error as the protocol documents them. 429 is both a rate limit, which passes, and an empty account.
func (e Endpoint) refusal(response *http.Response, body []byte) *Failure {
	var answer struct {
		Error struct{ Message, Type, Code string }
	}
	_ = json.Unmarshal(body, &answer) // fills what it can: some servers give a numeric code, and proxies no JSON
	cause, status := answer.Error, response.StatusCode
	if e.Key != "" {
		cause.Message = strings.ReplaceAll(cause.Message, e.Key, "…")
	}
	f := &Failure{Text: fmt.Sprintf("The model's server answered %d: %.300s.", status, strings.TrimSuffix(cmp.Or(cause.Message, http.StatusText(status)), "."))}
	switch {
	case status == http.StatusUnauthorized: // its message quotes part of the key
		f.Text = "The model's server refused the key in machine-key."
	case cause.Type == "insufficient_quota" || cause.Code == "insufficient_quota":
	case status >= http.StatusInternalServerError || slices.Contains([]int{http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}, status):
		f.Temporary, f.Wait = true, askedWait(response.Header)
	case status == http.StatusRequestEntityTooLarge || cause.Code == "context_length_exceeded" || cause.Code == "content_filter":
		f.OfMessage = true
	}
	return f
}

// askedWait returns the longest pause that the headers ask for.
func askedWait(h http.Header) (wait time.Duration) {
	durations := []string{h.Get("Retry-After") + "s", h.Get("Retry-After-Ms") + "ms"}
	for _, limit := range []string{"Requests", "Tokens"} {
		if h.Get("X-Ratelimit-Remaining-"+limit) == "0" {
			durations = append(durations, h.Get("X-Ratelimit-Reset-"+limit))
		}
	}
	for _, text := range durations {
		if d, err := time.ParseDuration(text); err == nil {
			wait = max(wait, d)
		}
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		wait = max(wait, time.Until(at))
	}
	return wait
}
