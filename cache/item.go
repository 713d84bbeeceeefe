package cache

import (
	"encoding/json"
	"time"
)

// notFoundCopy stands for [ErrNotFound] in Redis. It is not JSON, so no value looks like it.
const notFoundCopy = "not found"

// An Item is a value and its schedule.
type Item[V any] struct {
	Value   V
	Refresh time.Time // when to load it again if it is still in use
	Expires time.Time

	notFound bool
}

func (i *Item[V]) err() error {
	if i.notFound {
		return ErrNotFound
	}
	return nil
}

func (i *Item[V]) encode() ([]byte, error) {
	if i.notFound {
		return []byte(notFoundCopy), nil
	}
	return json.Marshal(i.Value)
}

func (i *Item[V]) decode(data []byte) error {
	if i.notFound = string(data) == notFoundCopy; i.notFound {
		return nil
	}
	return json.Unmarshal(data, &i.Value)
}
