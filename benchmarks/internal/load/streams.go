package load

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net/http"
	"sync"
	"time"
)

// multiplexed is an HTTP/2 connection, on which each of several conns has one request open at a time.
type multiplexed struct {
	connect func() (*http.ClientConn, error) // dials only once
}

func newMultiplexed(addr string, config *tls.Config) *multiplexed {
	transport := &http.Transport{TLSClientConfig: config.Clone(), Protocols: new(http.Protocols), DisableCompression: true}
	transport.Protocols.SetHTTP2(true)
	return &multiplexed{sync.OnceValues(func() (*http.ClientConn, error) {
		ctx, cancel := context.WithTimeout(context.Background(), dialTimeout)
		defer cancel()
		return transport.NewClientConn(ctx, "https", addr)
	})}
}

func (m *multiplexed) roundTrip(text []byte, deadline time.Time) answer {
	client, err := m.connect()
	if err != nil {
		return answer{err: err}
	}
	request, err := http.ReadRequest(bufio.NewReaderSize(bytes.NewReader(text), len(text)))
	if err != nil {
		return answer{err: err}
	}
	request.URL.Scheme, request.URL.Host, request.RequestURI = "https", request.Host, ""
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	response, err := client.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return answer{err: err}
	}
	defer response.Body.Close()
	size, err := io.Copy(io.Discard, response.Body)
	return answer{response.StatusCode, int(size), err}
}

func (m *multiplexed) close() {
	if client, err := m.connect(); err == nil {
		client.Close()
	}
}
