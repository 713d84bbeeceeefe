package testenv

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

// What a [StandInModel] must be asked with.
const (
	ModelName = "stand-in"
	ModelKey  = "key-of-the-stand-in"
)

// A StandInModel speaks the chat-completions protocol on loopback.
type StandInModel struct {
	URL string // the API's base

	requests     atomic.Int32
	instructions atomic.Value
}

// Model starts a stand-in whose completion is what answer returns for the user's turn. To reply otherwise, answer writes to w and returns "".
func Model(t testing.TB, answer func(w http.ResponseWriter, text string) string) *StandInModel {
	type turn struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	m := &StandInModel{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Model    string
			Messages []turn
		}
		err := json.NewDecoder(r.Body).Decode(&request)
		if err != nil || r.Method+r.URL.Path != "POST/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+ModelKey ||
			request.Model != ModelName || len(request.Messages) != 2 {
			t.Errorf("the model got %s %s with %+v: %v", r.Method, r.URL, request, err)
			return
		}
		m.requests.Add(1)
		m.instructions.Store(request.Messages[0].Content)
		if text := answer(w, request.Messages[1].Content); text != "" {
			choice := map[string]any{"index": 0, "message": turn{"assistant", text}, "finish_reason": "stop"}
			_ = json.NewEncoder(w).Encode(map[string]any{"object": "chat.completion", "choices": []any{choice}})
		}
	}))
	t.Cleanup(server.Close)
	m.URL = server.URL + "/v1"
	return m
}

// Requests returns how often the model has been asked.
func (m *StandInModel) Requests() int { return int(m.requests.Load()) }

// Instructions returns the first turn of the latest request.
func (m *StandInModel) Instructions() string { return m.instructions.Load().(string) }
