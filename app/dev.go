package app

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/url"
	"os"
	"slices"
	"sync/atomic"

	"github.com/weir/weir/internal/devmode"
	"github.com/weir/weir/internal/web"
)

// devClaimed is set by the first site of a program that "weir dev" started. Any later one is left as it is.
var devClaimed atomic.Bool

// claimDev makes the site that of "weir dev", if that started this program, and returns its socket.
func (c *Config) claimDev() (socket string) {
	if socket = os.Getenv(devmode.SocketVariable); socket == "" || devClaimed.Swap(true) {
		return ""
	}
	c.Dev, c.Files = true, os.DirFS(os.Getenv(devmode.FolderVariable))
	c.Logger = devmode.Quiet(cmp.Or(c.Logger, slog.Default()))
	return socket
}

// devLink is a site's connection to "weir dev".
type devLink struct {
	conn     net.Conn
	browsers *devmode.Browsers
}

// openDev puts the reload script in front of the site, if there is a socket.
func (s *Site) openDev(socket string) error {
	if socket == "" {
		return nil
	}
	public, err := url.Parse(s.cfg.PublicURL)
	if err != nil {
		return err
	}
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return fmt.Errorf("weir dev: %w", err)
	}
	s.dev = &devLink{conn, devmode.NewBrowsers()}
	s.onClose(s.dev.close)
	server := s.fiber.Server()
	server.Handler = s.dev.browsers.Wrap(public.Path, server.Handler)
	return nil
}

// listen opens the public listener. Under "weir dev" it is borrowed, so that it stays open while the program restarts.
func (s *Site) listen() (*web.Listener, error) {
	if s.dev == nil {
		return web.Listen(s.cfg.Addr, s.cfg.MaxConnections)
	}
	socket, err := devmode.Borrow(s.dev.conn, s.cfg.Addr)
	if err != nil {
		return nil, err
	}
	return web.Limit(socket, s.cfg.MaxConnections), nil
}

func (d *devLink) close() {
	d.browsers.Close()
	d.conn.Close()
}

// followDev tells "weir dev" that the site answers. The site stops when "weir dev" has gone.
func (s *Site) followDev() {
	if s.dev == nil {
		return
	}
	r := &s.running
	r.drains = append(r.drains, func(context.Context) error { s.dev.close(); return nil })
	r.tasks.Go(func() error {
		defer r.cancel()
		devmode.Follow(r.ctx, s.dev.conn, s, s.dev.browsers, slices.Sorted(maps.Keys(s.cfg.Funcs)))
		return nil
	})
}
